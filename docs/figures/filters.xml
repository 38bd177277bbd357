<graph version="2">
  <shape id="cone" type="cone" height="1100" base="-200"/>
  <warp id="hill" in="cone" distance="900" wavelength="3000" octaves="8"/>
  <terrace id="mesa" in="hill" step="150"/>
  <shape id="north" type="ramp" angle="-90" radius="800"/>
  <blur id="worn" in="mesa" radius="250" mask="north"/>
  <preview in="worn" view="oblique" palette="desert" sea-level="0" file="filters.png"/>
</graph>

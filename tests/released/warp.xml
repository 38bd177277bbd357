<graph version="1">
  <shape id="cone" type="cone" height="900" base="-300" radius="3600" />
  <warp id="island" in="cone" distance="1200" wavelength="2500" octaves="7" />
  <preview in="island" file="example.png" width="96" />
<write in="island.height" file="exact-3.r32" /><write in="island" file="exact-4.r32" /></graph>

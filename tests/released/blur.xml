<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <shape id="east" type="ramp" radius="500" />
  <blur id="worn" in="hills" radius="300" mask="east" />
  <preview in="worn" file="example.png" width="96" />
<write in="worn.height" file="exact-4.r32" /><write in="worn" file="exact-5.r32" /></graph>

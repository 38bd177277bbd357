<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <preview in="hills" view="oblique" file="example.png" width="96" />
<write in="hills" file="exact-2.r32" /></graph>

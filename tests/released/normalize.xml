<graph version="1">
  <perlin id="hills" wavelength="3000" />
  <normalize id="land" in="hills" range="-200 900" />
  <preview in="land" file="example.png" width="96" />
<write in="land.height" file="exact-3.r32" /><write in="land" file="exact-4.r32" /></graph>

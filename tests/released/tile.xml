<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="500" />
  <tile id="copies" in="hills" columns="3" rows="2" />
  <preview in="copies" file="example.png" width="96" />
<write in="copies.height" file="exact-3.r32" /><write in="copies" file="exact-4.r32" /></graph>

<graph version="1">
  <perlin id="hills" wavelength="5000" amplitude="500" offset="500" />
  <voronoi id="plateaus" in="hills" cell="600" levels="8" />
  <preview in="plateaus" file="example.png" width="96" />
<write in="plateaus.height" file="exact-3.r32" /><write in="plateaus.cells" file="exact-4.svg" /><write in="plateaus.distance" file="exact-5.r32" /><write in="plateaus.border" file="exact-6.r32" /><write in="plateaus" file="exact-7.r32" /></graph>

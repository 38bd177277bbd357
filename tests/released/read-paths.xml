<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="300" offset="400" />
  <read-paths id="roads" in="hills" file="paths.csv" />
  <preview in="hills" paths="roads" file="example.png" width="96" />
<write in="roads.paths" file="exact-3.csv" /><write in="hills" file="exact-4.r32" /></graph>

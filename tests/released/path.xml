<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="300" offset="400" />
  <path id="road" in="hills" points="500 7000 3000 5500 4500 2500 7500 1500" width="80" />
  <preview in="hills" paths="road" file="example.png" width="96" />
<write in="road.paths" file="exact-3.csv" /><write in="hills" file="exact-4.r32" /></graph>

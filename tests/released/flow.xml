<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="700" />
  <erode id="ground" in="hills" />
  <flow id="drainage" in="ground" />
  <remap id="streams" in="drainage.area" from="2e4 3e5" to="0 1" />
  <preview in="drainage.filled" water="streams" sea="false" file="example.png" width="96" />
<write in="drainage.area" file="exact-5.r32" /><write in="drainage.filled" file="exact-6.r32" /><write in="drainage.basins" file="exact-7.r32" /><write in="drainage.filled" file="exact-8.r32" /></graph>

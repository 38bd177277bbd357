<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="600" />
  <remap id="land" in="hills" clamp="false">
    <point from="-300" to="-80" />
    <point from="-120" to="0" />
    <point from="60" to="25" />
    <point from="400" to="700" />
  </remap>
  <preview in="land" file="example.png" width="96" />
<write in="land.height" file="exact-3.r32" /><write in="land" file="exact-4.r32" /></graph>

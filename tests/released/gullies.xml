<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="1100" octaves="3" />
  <gullies id="cut" in="hills" wavelength="600" />
  <preview in="cut" sea="false" file="example.png" width="96" />
<write in="cut.height" file="exact-3.r32" /><write in="cut.channels" file="exact-4.r32" /><write in="cut" file="exact-5.r32" /></graph>

<graph version="1">
  <perlin id="peaks" wavelength="3000" amplitude="800" />
  <perlin id="plain" wavelength="1200" amplitude="20" seed="1" />
  <combine id="land" a="peaks" b="plain" op="smooth-max" smoothness="200" />
  <preview in="land" file="example.png" width="96" />
<write in="land.height" file="exact-4.r32" /><write in="land" file="exact-5.r32" /></graph>

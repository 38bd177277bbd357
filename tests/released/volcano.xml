<graph version="1">
  <perlin id="sea-bed" wavelength="3000" amplitude="60" offset="-120" />
  <volcano id="peak" in="sea-bed" />
  <preview in="peak" file="example.png" width="96" />
<write in="peak.height" file="exact-3.r32" /><write in="peak" file="exact-4.r32" /></graph>

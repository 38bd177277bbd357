<graph version="1">
  <sine-octaves id="swell" wavelength="4096" amplitude="300" offset="80" />
  <preview in="swell" file="example.png" width="96" />
<write in="swell.height" file="exact-2.r32" /><write in="swell" file="exact-3.r32" /></graph>

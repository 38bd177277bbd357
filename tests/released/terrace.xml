<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="700" gain="0.42" offset="500" />
  <terrace id="mesas" in="hills" step="120" />
  <preview in="mesas" file="example.png" width="96" />
<write in="mesas.height" file="exact-3.r32" /><write in="mesas" file="exact-4.r32" /></graph>

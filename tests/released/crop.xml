<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="600" />
  <crop id="part" in="hills" x="1024" y="2048" width="4096" height="3072" />
  <preview in="part" file="example.png" width="96" />
<write in="part.height" file="exact-3.r32" /><write in="part" file="exact-4.r32" /></graph>

<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <normals id="bumps" in="hills" />
  <write in="bumps" file="normals.png" />
  <preview in="hills" colors="bumps" sea="false" file="example.png" width="96" />
<write in="bumps.normals" file="exact-4-%n.r32" /><write in="hills" file="exact-5.r32" /></graph>

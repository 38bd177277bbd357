<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <colorize id="tints" in="hills">
    <stop at="0" color="#d8c48f" />
    <stop at="120" color="#b5653c" />
    <stop at="450" color="#f3e6d0" />
  </colorize>
  <preview in="hills" colors="tints" file="example.png" width="96" />
<write in="tints.colors" file="exact-3-%n.r32" /><write in="hills" file="exact-4.r32" /></graph>

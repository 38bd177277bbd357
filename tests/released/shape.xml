<graph version="1">
  <shape id="bank" height="400" base="-350" aspect="0.7" angle="-30" />
  <perlin id="hills" wavelength="1800" amplitude="300" />
  <combine id="island" a="bank" b="hills" />
  <preview in="island" file="example.png" width="96" />
<write in="bank.height" file="exact-4.r32" /><write in="island" file="exact-5.r32" /></graph>

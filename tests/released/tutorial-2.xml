<graph version="1">
  <world size="8192" samples="1025" seed="4" />

  <perlin id="hills" wavelength="2400" amplitude="720" />
  <shape id="dome" type="dome" />
  <expr id="island" a="hills" b="dome" formula="800 * b ^ 2 + a * b - 150" />

  <preview in="island" file="tutorial-2.png" width="96" />
<write in="island" file="exact-5.r32" /></graph>

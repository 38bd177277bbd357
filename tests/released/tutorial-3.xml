<graph version="1">
  <world size="8192" samples="1025" seed="4" />

  <perlin id="hills" wavelength="2400" amplitude="720" />
  <shape id="dome" type="dome" />
  <expr id="island" a="hills" b="dome" formula="800 * b ^ 2 + a * b - 150" />
  <erode id="land" in="island" sea-level="0" />

  <preview in="land" file="tutorial-3.png" width="96" />
<write in="land" file="exact-6.r32" /></graph>

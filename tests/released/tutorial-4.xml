<graph version="1">
  <world size="8192" samples="1025" seed="4" />

  <perlin id="hills" wavelength="2400" amplitude="720" />
  <shape id="dome" type="dome" />
  <expr id="island" a="hills" b="dome" formula="800 * b ^ 2 + a * b - 150" />
  <erode id="land" in="island" sea-level="0" />

  <river id="routes" in="land" route="flow" count="20" width="30" />
  <bezier-smooth id="rivers" in="routes" ground="land" />
  <carve id="beds" in="land" paths="rivers" />

  <preview in="beds" water="beds.water" file="tutorial-4.png" width="96" />
<write in="beds" file="exact-9.r32" /></graph>

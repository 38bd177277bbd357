<graph version="1">
  <param name="relief" default="800" min="300" doc="Height of the dome, in meters." />
  <world size="8192" samples="1025" seed="4" />

  <perlin id="hills" wavelength="2400" amplitude="{relief * 0.9}" />
  <shape id="dome" type="dome" />
  <expr id="island" a="hills" b="dome" formula="{relief} * b ^ 2 + a * b - 150" />
  <erode id="land" in="island" sea-level="0" />

  <use id="beds" graph="river-system.xml" in="land" count="20" />
  <use id="splat" graph="standard-splat.xml" in="beds" wet="beds.wet" snow_line="{relief * 0.8}" />
  <triangulate id="mesh" in="beds" max-error="2" />

  <preview in="beds" weights="splat" water="beds.water" view="oblique" zoom="1.7" focus="4096 4096" file="tutorial-5.png" width="96" />
<write in="beds" file="exact-10.r32" /></graph>

<graph version="2" doc="Sets each attribute that chose between an old way and a new one.">
  <world size="2048" samples="129"/>
  <read id="painted" file="../../../examples/builds/painted.asc" as="mask" placing="origin"/>
  <perlin id="hills" wavelength="1200" amplitude="200" offset="300"/>
  <erode id="worn" in="hills" mask="painted" method="classic"/>
  <gullies id="cut" in="worn" bounded="false"/>
  <path id="line" in="cut" points="200 300 1800 1500" width="20" downhill="true"/>
  <carve id="land" in="cut" paths="line" channel="all"/>
  <scatter id="props" in="land" count="20"/>
  <export in="land" points="props" engine="unity" poses="false"/>
</graph>

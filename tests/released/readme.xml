<graph version="1">
  <param name="relief" default="900" unit="m" doc="Height of the hills." />
  <world size="12000" samples="1025" seed="3" />

  <perlin id="hills" wavelength="4000" amplitude="{relief}" offset="{relief / 2}" />
  <use id="island" graph="island-mask.xml" in="hills" />
  <erode id="land" in="island.height" sea-level="0" />
  <triangulate id="mesh" in="land" max-error="2" />

  <write in="land" file="height.png" />
  <write in="mesh" file="terrain.glb" />
  <preview in="land" view="oblique" file="picture.png" width="96" />
<write in="land" file="exact-9.r32" /></graph>

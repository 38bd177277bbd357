<graph version="2" doc="Hills with craters and trees, without an edge.">
  <world size="256" samples="65" margin="auto"/>
  <perlin id="hills" wavelength="1500" amplitude="200"/>
  <scatter id="impacts" spacing="150"/>
  <crater id="pitted" in="hills" at="impacts" radius="25"/>
  <blur id="land" in="pitted" radius="6"/>
  <scatter id="trees" in="land" spacing="20"/>
  <triangulate id="ground" in="land" max-error="2"/>
</graph>

<graph version="2" doc="A volcano rising from a wooded island, as a heightmap, a splat map, a mesh and a picture.">
  <param name="height" default="1250" min="0" unit="m" doc="Of the volcano above the hills."/>
  <param name="hills" default="170" min="0" unit="m" doc="The usual height of the older land."/>
  <param name="erosion" default="0.7" min="0" max="2" doc="How deep the streams have cut."/>
  <world size="10240" samples="1025" seed="7" sea-level="0"/>

  <!-- Old hills sink into the sea, and a cone grows on them. -->
  <perlin id="land" wavelength="2600" amplitude="{hills * 1.3}" offset="{hills}"/>
  <use id="island" graph="island-mask.xml" in="land" depth="110" raggedness="0.6"/>
  <volcano id="cone" in="island.height" x="5300" y="4700" radius="3900" height="{height}" vent="330" vent-depth="190"/>

  <!-- Streams carve it, but for the young summit. -->
  <shape id="old" x="5300" y="4700" radius="1300" falloff="0.7" height="0" base="1"/>
  <erode id="ground" in="cone" mask="old" strength="{erosion}" feature-size="1200"/>

  <use id="splat" graph="standard-splat.xml" in="ground" beach="2" tree_line="750" snow_line="2200" forest="0.6" cliff="50"/>
  <triangulate id="mesh" in="ground" max-error="3"/>
  <colorize id="color" in="splat" ground="ground"/>

  <write in="ground" file="volcanic-island-height.png"/>
  <write in="splat" file="volcanic-island-splat.png"/>
  <write in="mesh" file="volcanic-island.glb"/>
  <remap id="streams" in="ground.flow" from="0.55 0.75" to="0 1"/>
  <select id="ash" in="ground" height="{height * 0.85}" height-blend="{height * 0.5}"/>
  <preview in="ground" colors="color" water="streams" view="oblique" tilt="25" sun="290" zoom="1.05" grain="0.6" 
           file="volcanic-island.png">
    <overlay in="ash" color="#6b5d58e0"/>
  </preview>
</graph>

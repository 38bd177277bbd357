<graph version="2" doc="An island on which five villages are found and joined by roads, as a heightmap, meshes and a picture.">
  <param name="villages" type="int" default="5" min="2" max="12" doc="How many there are."/>
  <world size="3072" samples="1537" seed="2" sea-level="0"/>

  <!-- Eroded hills in the sea, with rivers. -->
  <perlin id="hills" wavelength="1100" amplitude="75" offset="70" samples="769"/>
  <use id="island" graph="island-mask.xml" in="hills" like="hills" radius="1750" depth="25" raggedness="0.45"/>
  <erode id="eroded" in="island.height" feature-size="600" strength="0.5"/>
  <river id="streams" in="eroded" route="flow" count="5" width="16" source-width="5" clearance="350"/>
  <bezier-smooth id="courses" in="streams" ground="eroded"/>
  <carve id="rivers" in="eroded" like="world" paths="courses" depth="1.6" angle="24"/>

  <!-- The villages, above the beaches, and one network for them all. -->
  <expr id="ashore" a="rivers" formula="smoothstep(2, 8, a)"/>
  <sites id="villages" in="rivers" water="rivers.wet" prefer="ashore" count="{villages}" spacing="{1900 / sqrt(villages)}"/>
  <route id="roads" in="rivers" water="rivers.wet" places="villages" min-radius="18"/>
  <carve id="ground" in="rivers" paths="roads" mode="grade" water="rivers.wet"/>

  <!-- Houses line the streets near each. -->
  <distance id="away" in="villages"/>
  <expr id="built" a="away" b="rivers.wet" c="ground" as="mask" formula="smoothstep(190, 90, a) * (1 - b) * (c > 1)"/>
  <scatter id="houses" in="ground" along="ground.paths" spacing="17" offset="13" density="built"> <kind name="house"/> </scatter>

  <use id="cover" graph="standard-splat.xml" in="ground" wet="rivers.wet" beach="1.5" forest="0.35" tree_line="400" snow_line="2000"/>
  <colorize id="color" in="cover" ground="ground"/>
  <merge id="model" a="ground.roadway" b="ground.bridges" c="rivers.water"/>
  <write in="ground" file="island-villages-height.png"/>
  <write in="model" file="island-villages.glb"/>
  <write in="houses" file="island-villages-houses.csv"/>
  <preview in="ground" colors="color" water="rivers.water" paths="ground.paths" view="oblique" tilt="42"
           zoom="1.08" file="island-villages.png">
    <overlay in="houses" color="#c4553a" width="4"/>
  </preview>
</graph>

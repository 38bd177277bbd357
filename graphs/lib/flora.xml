<graph version="2" doc="Trees, bushes and boulders for each biome: in stands, with glades and undergrowth, and thinning toward the tree line.">
  <param name="spacing" default="8" min="1" unit="m" doc="The least distance between trees."/>
  <param name="sea_level" default="{world.sea_level}" unit="m" doc="Plants end within a sample of this shore."/>
  <input name="in" type="heightmap" doc="The ground."/>
  <input name="biomes" type="layers" doc="The output of `biomes`, or weights that are laid over it. Nothing grows on their other layers."/>
  <input name="temperature" type="heightmap" default="10" doc="The year's mean, in degrees Celsius. Trees end at -5."/>
  <input name="bare" type="heightmap" default="0" doc="A mask of where nothing stands, such as water and roads."/>

  <expr id="open" like="in" a="bare" b="in" as="mask" formula="if(lt(b, {sea_level}), 0, 1 - 2 * a)"/>
  <expr id="tree_line" a="in" b="temperature" formula="a + (b + 5) / 0.0065"/>

  <scatter id="plants" in="in" biomes="biomes" density="open" sizes="0.6 1.4" exponent="1">
    <kind name="kapok" biomes="rainforest" spacing="{spacing}" sizes="1.1 2.6" share="3" glades="0.03"/>
    <kind name="palm" biomes="rainforest" spacing="{spacing}" clumps="90"/>
    <kind name="acacia" biomes="savanna" spacing="{spacing}" density="0.07" clumps="120"/>
    <kind name="cactus" biomes="desert" spacing="{spacing}" density="0.012" clumps="300"/>
    <kind name="oak" biomes="forest" spacing="{spacing}" sizes="0.9 1.8" share="2" glades="0.1"/>
    <kind name="oak" biomes="grassland shrubland" spacing="{spacing}" density="0.005" clumps="60"/>
    <kind name="birch" biomes="forest taiga" spacing="{spacing}" density="0.3" clumps="70" glades="0.07" tree-line="tree_line"
          tree-line-blend="400"/>
    <kind name="pine" biomes="forest taiga" spacing="{spacing}" sizes="0.8 1.5" share="2" density="0.5" clumps="220" glades="0.1"
          tree-line="tree_line" tree-line-blend="700"/>
    <kind name="spruce" biomes="taiga" spacing="{spacing}" sizes="0.8 1.6" share="3" glades="0.12" tree-line="tree_line"
          tree-line-blend="600"/>

    <kind name="fern" biomes="rainforest forest taiga" spacing="{0.65 * spacing}" sizes="0.8 2" density="0.5" clumps="35"
          under="kapok palm oak birch pine spruce"/>
    <kind name="bush" biomes="shrubland" spacing="{0.65 * spacing}" density="0.45" clumps="40"/>
    <kind name="bush" biomes="rainforest forest savanna" spacing="{0.65 * spacing}" sizes="0.6 2" density="0.12" clumps="30"/>
    <kind name="bush" biomes="desert grassland tundra taiga" spacing="{0.65 * spacing}" sizes="0.3 0.9" density="0.04" clumps="50"/>
    <kind name="grass" biomes="grassland savanna tundra" spacing="{0.65 * spacing}" density="0.25" clumps="25"/>
    <kind name="boulder" biomes="desert shrubland grassland taiga tundra" spacing="{0.65 * spacing}" sizes="0.3 2" density="0.01" clumps="45"/>
  </scatter>

  <output name="points" type="points" from="plants" doc="Points with a kind, a size and a direction."/>
</graph>

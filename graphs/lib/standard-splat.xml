<graph version="2" doc="Ground cover for a temperate land: grass, forest, tundra, sand, scree, rock and snow.">
  <param name="sea_level" default="{world.sea_level}" unit="m" doc="Sand covers the sea floor and the beach."/>
  <param name="beach" default="6" min="0" unit="m" doc="How far above the sea the sand reaches."/>
  <param name="snow_line" default="{sea_level + 900}" min="{sea_level + 1}" unit="m"
         doc="Snow lies above about here, and lower on slopes that face north."/>
  <param name="tree_line" default="{mix(sea_level, snow_line, 0.6)}" unit="m" doc="Forest gives way to tundra about here."/>
  <param name="forest" default="0.5" min="0" max="1" doc="About what share of level lowland is wooded; slopes have more."/>
  <param name="cliff" default="42" min="10" max="80" unit="degrees" doc="Steeper ground is bare rock."/>
  <param name="patch_size" default="700" min="1" unit="m" doc="The size of woods and clearings."/>
  <input name="in" type="heightmap" doc="The ground."/>
  <input name="wet" type="heightmap" default="0" doc="A mask of river and lake beds, which are sand."/>

  <perlin id="patches" like="in" wavelength="{patch_size}" amplitude="1" octaves="6" gain="0.65" seed="131"/>
  <select id="shaded" in="in" facing="0" facing-spread="180"/>
  <select id="steep" in="in" slope="15" slope-blend="30"/>

  <!-- The height as the climate has it, so that no line follows a contour. -->
  <expr id="cold" a="in" b="patches" c="shaded" d="steep"
        formula="a + {snow_line - sea_level} * (0.1 * b + 0.2 * (c - 0.5) * d)"/>
  <select id="alpine" in="cold" height="{tree_line}" height-blend="{(snow_line - sea_level) / 5}"/>
  <select id="frozen" in="cold" height="{snow_line}" height-blend="{(snow_line - sea_level) / 12}"/>
  <expr id="woods" a="patches" b="steep" as="mask"
        formula="0.5 + 5 * (a + 0.3 * b) + {1.2 * log((forest + 1e-5) / (1 + 1e-5 - forest))}"/>
  <select id="shore" in="in" height="{sea_level + beach}" height-blend="{beach}" invert="true"/>
  <combine id="sandy" a="shore" b="wet" op="max"/>

  <!-- Each layer covers those before it. -->
  <weights id="splat" in="in">
    <layer name="grass"/>
    <layer name="forest" mask="woods"/>
    <layer name="tundra" mask="alpine"/>
    <layer name="sand" mask="sandy"/>
    <layer name="scree" slope="{cliff - 8}" mask="alpine"/>
    <layer name="rock" slope="{cliff}"/>
    <layer name="snow" slope="0 {cliff + 5}" mask="frozen"/>
  </weights>

  <output name="layers" from="splat" doc="The seven weights, which sum to 1."/>
</graph>

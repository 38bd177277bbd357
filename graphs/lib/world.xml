<graph version="2" doc="A whole world: continents, their climate, and the landscape, rivers and plants that suit it.">
  <param name="scale" default="1000000" min="2000" max="1e8" unit="m" doc="About the width of a continent, or of the island."/>
  <param name="island" type="bool" default="{le(scale, 100000)}" doc="One island in the middle of the map, in place of continents."/>
  <param name="relief" default="{min(3600 * (scale / 1000000) ^ 0.25, scale / 8, 6000)}" min="1" unit="m"
         doc="About the height of the highest ranges."/>
  <param name="latitude" default="{if(island, 14, 43)}" min="-90" max="90" unit="degrees"
         doc="At 0 0. A continent spans about 35 degrees."/>
  <param name="wind_from" default="250" min="-360" max="360" unit="degrees" doc="Where the rain comes from, clockwise from north."/>
  <input name="in" type="heightmap" default="{if(island, 'isle.height', 'plates')}"
         doc="A coast and ranges of your own, as rough heights. Set `scale` to their width."/>

  <plates id="plates" cell="{0.4 * scale}" relief="{relief}"/>

  <!-- The island's backbone lies across the wind. -->
  <use id="backbone" graph="mountain-range.xml" if="{island}" in="{world.sea_level + 0.06 * relief}" length="{0.8 * scale}"
       width="{0.6 * scale}" height="{relief}" angle="{wind_from}"/>
  <use id="isle" graph="island-mask.xml" if="{island}" in="backbone" radius="{0.52 * scale}" depth="{0.12 * relief}" raggedness="0.5"/>

  <perlin id="hills" wavelength="{min(scale / 6, 5000)}" amplitude="1" octaves="7" gain="0.45" seed="181"/>
  <expr id="masses" like="world" a="in" b="hills" as="height"
        formula="a + b * ({0.008 * relief} + 0.2 * clamp(a - {world.sea_level}, 0, {0.6 * relief}))"/>
  <climate id="air" in="masses" wind-from="{wind_from}" latitude="{latitude}" degree="{if(island, 111195, scale / 35)}"
           drift="{min(scale / 40, 4000)}" lift="{min(scale / relief / 40, 1)}" inland="{if(island, 4, 0.7) * scale}"/>

  <gullies id="cut" in="masses" wavelength="600" octaves="3"/>
  <weather id="land" in="cut"/>
  <biomes id="biomes" temperature="air.temperature" rain="air.rain" ground="cut"/>
  <colorize id="color" in="biomes"/>
  <channel id="woods" in="biomes" name="forest"/>
  <scatter id="plants" in="land" density="woods" spacing="9"><kind name="oak"/><kind name="pine"/><kind name="bush"/></scatter>

  <output name="height" from="land" doc="The ground."/>
  <output name="rain" from="air.rain" doc="1 is 1,000 mm a year."/>
  <output name="biomes" from="biomes" doc="Weights of the nine biomes."/>
  <output name="cover" from="biomes" doc="What lies on the ground: the biomes, sand, scree, rock and snow."/>
  <output name="color" from="color" doc="The ground's color, with no light on it."/>
  <output name="plants" from="plants" doc="Points with a kind and a size."/>
</graph>

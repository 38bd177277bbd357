<graph version="2" doc="A whole world: continents, their climate, and the landscape, rivers and plants that suit it.">
  <param name="scale" default="1000000" min="2000" max="1e8" unit="m" doc="About the width of a continent, or of the island."/>
  <param name="island" type="bool" default="{le(scale, 100000)}" doc="One island in the middle of the map, in place of continents."/>
  <param name="relief" default="{min(3600 * (scale / 1000000) ^ 0.25, scale / 14, 6000)}" min="1" unit="m"
         doc="About the height of the highest ranges."/>
  <param name="latitude" default="{if(island, 14, 43)}" min="-90" max="90" unit="degrees"
         doc="At 0 0. A continent spans about 35 degrees."/>
  <param name="wind_from" default="250" min="-360" max="360" unit="degrees" doc="Where the rain comes from, clockwise from north."/>
  <input name="in" type="heightmap" default="{if(island, 'isle.height', 'plates')}"
         doc="A coast and ranges of your own, as rough heights. Set `scale` to their width."/>

  <plates id="plates" cell="{0.5 * scale}" relief="{relief}"/>

  <!-- The island's backbone lies across the wind. -->
  <use id="backbone" graph="mountain-range.xml" if="{island}" in="{world.sea_level + 0.09 * relief}" length="{0.75 * scale}"
       width="{0.55 * scale}" height="{relief}" angle="{wind_from}"/>
  <use id="isle" graph="island-mask.xml" if="{island}" in="backbone" radius="{0.57 * scale}" depth="{0.07 * relief}" raggedness="0.5"/>

  <!-- Hills stand on high ground and on hard rock. They shrink toward the sea, so the coast stays where it was. -->
  <perlin id="hills" wavelength="{min(scale / 5, 12000)}" amplitude="1" octaves="7" gain="0.5" seed="181"/>
  <expr id="rise" like="world" a="in" as="measure" formula="clamp((a - {world.sea_level}) / {relief}, 0, 0.55)"/>
  <expr id="masses" like="world" a="in" b="hills" c="rise" d="plates.hardness" as="height"
        formula="a + {relief} * b * (0.002 + c * (0.12 + {if(island, 0.15, 0.65)} * smoothstep(0.2, 0.5, max(c, d))))"/>
  <climate id="air" like="world" in="in" wind-from="{wind_from}" latitude="{latitude}" degree="{if(island, 111195, scale / 35)}"
           drift="{min(scale / 30, 6000)}" lift="{min(scale / relief / 100, 0.75)}" inland="{if(island, 4, 0.7) * scale}"/>

  <erode id="cut" in="masses" rain="air.rain" hardness="plates.hardness" sea-level="{world.sea_level}"
         feature-size="{min(scale / 6, 8192)}" hillslope="40" sediment="0.08" lakes="0.1"/>

  <!-- The air cools by 6.5 degrees a kilometer. Snow lasts from -6 degrees, and in the ice age it lay 1,000 m lower. -->
  <expr id="warmth" a="air.temperature" b="in" c="cut" as="measure"
        formula="a + 0.0065 * (max(b, {world.sea_level}) - max(c, {world.sea_level}))"/>
  <expr id="snow_line" a="air.temperature" b="in" formula="max(b, {world.sea_level}) + (a + 6) / 0.0065"/>
  <expr id="ice_line" a="snow_line" formula="a - 1000"/>
  <biomes id="biomes" temperature="warmth" rain="air.rain" ground="cut" flow="cut.flow" sun="{if(lt(latitude, 0), 0, 180)}"/>

  <!-- Each climate has its own forms. They keep off the streams, whose beds stay where erosion left them. -->
  <glacier id="troughs" in="cut" snow-line="ice_line" deepening="0" moraines="0"/>
  <expr id="arid" a="air.rain" b="warmth" c="cut.flow" as="mask" formula="smoothstep(0.55, 0.3, a) * smoothstep(0, 6, b) * (1 - 2 * c)"/>
  <strata id="mesas" in="troughs" mask="arid" strength="0.85"/>
  <expr id="soil" a="air.rain" b="warmth" c="mesas.hardness" d="arid" as="mask"
        formula="0.3 + (0.16 + 0.36 * smoothstep(0.2, 2, a)) * smoothstep(-8, 4, b) - 0.2 * c * d"/>
  <weather id="worn" in="mesas" soil="soil" creep="0.5" hollows="0.6" dip="6"/>
  <expr id="supply" a="air.rain" b="arid" c="plates.hardness" d="rise" as="mask"
        formula="b * smoothstep(0.22, 0.12, a) * smoothstep(0.2, 0.08, c) * smoothstep(0, 0.005, d) * smoothstep(0.25, 0.15, d)"/>
  <dunes id="land" in="worn" sand="supply" wind-from="{wind_from}"/>

  <expr id="sand" a="land.cover" b="land" as="mask" formula="max(a, smoothstep(2.5, 0.5, b - {world.sea_level}))"/>
  <snow id="snow" in="troughs" snow-line="snow_line" angle="50" wind-from="{wind_from}" sun="{if(lt(latitude, 0), 0, 180)}"/>
  <expr id="sandstone" a="worn.rock" b="arid" as="mask" formula="a * b"/>
  <weights id="cover" in="land" over="biomes">
    <layer name="sand" mask="sand"/>
    <layer name="scree" mask="worn.scree"/>
    <layer name="rock" mask="worn.rock"/>
    <layer name="sandstone" mask="sandstone"/>
    <layer name="snow" mask="snow.cover"/>
  </weights>
  <combine id="damp" a="worn.channels" b="cut.flow" op="max"/>
  <colorize id="color" in="cover" ground="land" damp="damp" dip="6" sun="{if(lt(latitude, 0), 0, 180)}"/>
  <use id="plants" graph="flora.xml" in="land" biomes="cover" temperature="warmth"/>

  <output name="height" from="land" doc="The ground."/>
  <output name="rain" from="air.rain" doc="1 is 1,000 mm a year."/>
  <output name="biomes" from="biomes" doc="Weights of the nine biomes."/>
  <output name="cover" from="cover" doc="What lies on the ground: the biomes, sand, scree, rock and snow."/>
  <output name="color" from="color" doc="The ground's color, with no light on it."/>
  <output name="rivers" from="cut.rivers" doc="Their middle lines, with a width and a discharge."/>
  <output name="water" from="cut.water" doc="A mesh of the rivers and lakes."/>
  <output name="plants" from="plants" doc="Points with a kind and a size."/>
</graph>

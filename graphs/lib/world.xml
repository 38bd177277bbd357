<graph version="2" doc="A whole world: continents, their climate, and the landscape, rivers and plants that suit it.">
  <param name="scale" default="1000000" min="2000" max="1e8" unit="m" doc="About the width of a continent, or of the island."/>
  <param name="island" type="bool" default="{le(scale, 100000)}" doc="One island in the middle of the map, in place of continents."/>
  <param name="relief" default="{min(3600 * (scale / 1000000) ^ 0.25, scale / 14, 6000)}" min="1" unit="m"
         doc="About the height of the highest ranges."/>
  <param name="latitude" default="{if(island, 14, 43)}" min="-90" max="90" unit="degrees"
         doc="At 0 0. A continent spans about 35 degrees."/>
  <param name="wind_from" default="250" min="-360" max="360" unit="degrees" doc="Where the rain comes from, clockwise from north."/>
  <param name="sun" default="{if(lt(latitude, 0), 0, 180)}" min="-360" max="360" unit="degrees" doc="Where it is at noon."/>
  <input name="in" type="heightmap" default="{if(island, 'isle.height', 'plates')}"
         doc="A coast and ranges of your own, as rough heights. Set `scale` to their width."/>

  <plates id="plates" cell="{0.5 * scale}" relief="{relief}"/>

  <!-- The island's backbone lies across the wind. -->
  <use id="backbone" graph="mountain-range.xml" if="{island}" in="{world.sea_level + 0.09 * relief}" length="{0.75 * scale}"
       width="{0.55 * scale}" height="{relief}" angle="{wind_from}"/>
  <use id="isle" graph="island-mask.xml" if="{island}" in="backbone" radius="{0.57 * scale}" depth="{0.07 * relief}" raggedness="0.5"/>

  <!-- Only what is seen from close by needs samples under 8 m apart. -->
  <expr id="level" formula="0"/>
  <resample id="broad" in="level" spacing="{max(world.spacing, if(world.endless, 8, world.size / ceil(world.size / 8)))}"/>

  <!-- Hills stand on high ground and on hard rock. They shrink toward the sea, so the coast stays where it was. -->
  <perlin id="hills" like="broad" wavelength="{min(scale / 5, 12000)}" amplitude="1" octaves="7" gain="0.53" seed="181"/>
  <expr id="rise" like="broad" a="in" as="measure" formula="clamp((a - {world.sea_level}) / {relief}, 0, 0.55)"/>
  <expr id="masses" like="broad" a="in" b="hills" c="rise" d="plates.hardness" as="height"
        formula="a + {relief} * b * (0.002 + c * (0.12 + {if(island, 0.15, 0.65)} * smoothstep(0.2, 0.5, max(c, d))))"/>
  <climate id="air" like="world" in="in" wind-from="{wind_from}" latitude="{latitude}" degree="{if(island, 111195, scale / 35)}"
           drift="{min(scale / 30, 6000)}" lift="{min(scale / relief / 100, 0.5)}" inland="{if(island, 4, 0.7) * scale}"/>

  <combine id="hardness" like="broad" a="plates.hardness" b="0.35" op="multiply"/>
  <erode id="cut" in="masses" rain="air.rain" hardness="hardness" strength="1.7" sea-level="{world.sea_level}"
         feature-size="{min(scale / 6, 4096)}" hillslope="40" sediment="0.08" lakes="0.1"
         catchment="{if(island, min(scale / 16000, 4), max(4, world.spacing ^ 2 / 1500))}"/>

  <!-- The air cools by 6.5 degrees a kilometer. Snow lasts from -6 degrees, and in the ice age it lay 1,000 m lower. -->
  <expr id="warmth" like="broad" a="air.temperature" b="in" c="cut" as="measure"
        formula="a + 0.0065 * (max(b, {world.sea_level}) - max(c, {world.sea_level}))"/>
  <expr id="snow_line" like="broad" a="air.temperature" b="in" formula="max(b, {world.sea_level}) + (a + 6) / 0.0065"/>
  <expr id="ice_line" a="snow_line" formula="a - 1000"/>
  <biomes id="biomes" like="world" temperature="warmth" rain="air.rain" ground="cut" flow="cut.flow" sun="{sun}"/>

  <!-- Each climate has its own forms. They keep off the streams, whose beds stay where erosion left them. -->
  <glacier id="troughs" in="cut" snow-line="ice_line" deepening="0" moraines="0"/>
  <coast id="shore" in="troughs" sea-level="{world.sea_level}" waves-from="{wind_from}"/>
  <expr id="arid" like="broad" a="air.rain" b="warmth" c="cut.flow" d="cut.lakes" as="mask"
        formula="smoothstep(0.45, 0.25, a) * smoothstep(0, 6, b) * max(1 - 2 * c - d, 0)"/>
  <combine id="bedded" a="arid" b="0.85" op="multiply"/>
  <strata id="mesas" like="world" in="shore" strength="bedded" dip="2"/>
  <expr id="soil" like="broad" a="air.rain" b="warmth" c="arid" as="mask"
        formula="0.3 + (0.16 + 0.36 * smoothstep(0.2, 2, a)) * smoothstep(-5, 7, b) - 0.05 * c"/>
  <weather id="worn" in="mesas" soil="soil" creep="0.5" hollows="0.6" dip="2"/>
  <expr id="supply" like="broad" a="air.rain" b="arid" c="plates.hardness" d="rise" as="mask"
        formula="b * smoothstep(0.22, 0.12, a) * smoothstep(0.2, 0.08, c) * smoothstep(0, 0.005, d) * smoothstep(0.17, 0.1, d)"/>
  <dunes id="dunes" in="cut" sand="supply" wind-from="{wind_from}"/>
  <combine id="dry" a="worn" b="dunes.depth"/>

  <meander id="rivers" like="world" in="cut.rivers" ground="cut"/>
  <carve id="land" in="dry" paths="rivers" lakes="cut.lakes" rain="air.rain" sea-level="{world.sea_level}"/>
  <merge id="water" a="land.water" b="cut.water"/>

  <!-- Cover. Each layer lies over those before it. -->
  <expr id="wet" a="land.wet" b="cut.lakes" as="mask" formula="max(a, b)"/>
  <expr id="under" a="wet" b="land" as="mask" formula="max(a, {world.sea_level + 1} - b)"/>
  <expr id="sand" a="dunes.cover" b="shore.beach" c="under" as="mask" formula="max(a, b, c)"/>
  <combine id="rock" a="worn.rock" b="shore.cliff" op="max"/>
  <combine id="sandstone" a="rock" b="arid" op="multiply"/>
  <snow id="snow" in="troughs" snow-line="snow_line" angle="50" wind-from="{wind_from}" sun="{sun}"/>
  <weights id="cover" in="land" over="biomes">
    <layer name="sand" mask="sand"/>
    <layer name="scree" mask="worn.scree"/>
    <layer name="rock" mask="rock"/>
    <layer name="sandstone" mask="sandstone"/>
    <layer name="snow" mask="snow.cover"/>
  </weights>
  <combine id="damp" a="worn.channels" b="cut.flow" op="max"/>
  <!-- Colors look far around, which would mean carving the rivers of a whole province. -->
  <colorize id="color" in="cover" ground="dry" damp="damp" dip="2" sun="{sun}"/>
  <resample id="yearly" in="warmth"/>
  <use id="plants" graph="flora.xml" in="land" biomes="cover" temperature="warmth" bare="under"/>

  <output name="height" type="heightmap" from="land" doc="The ground, with the rivers' beds in it."/>
  <output name="rain" type="heightmap" from="air.rain" doc="1 is 1,000 mm a year."/>
  <output name="temperature" type="heightmap" from="yearly" doc="The year's mean, in degrees Celsius."/>
  <output name="biomes" type="layers" from="biomes" doc="Weights of the nine biomes."/>
  <output name="cover" type="layers" from="cover" doc="What lies on the ground: the biomes, sand, scree, rock and snow."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="rivers" type="paths" from="rivers" doc="Their middle lines, with a width and a discharge."/>
  <output name="water" type="mesh" from="water" doc="A mesh of the rivers and lakes."/>
  <output name="wet" type="heightmap" from="wet" doc="A mask of them."/>
  <output name="plants" type="points" from="plants" doc="Points with a kind and a size."/>
</graph>

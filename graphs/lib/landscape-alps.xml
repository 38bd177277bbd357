<graph version="2" doc="High mountains that glaciers have carved: troughs, cirques and horns, with forest, pasture, scree and snow.">
  <param name="relief" default="{if(world.endless, 2600, min(450 + world.size / 8, 2600))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 10000, min(1500 + world.size / 3, 10000))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <param name="snow_line" default="{base + 0.6 * relief}" unit="m" doc="Snow lasts above about here."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" in="in" relief="{0.78 * relief}" base="{base + 0.12 * relief}" basins="{valleys}" direction="160"
       dissection="0.7" folding="0.3" cell="10" seed="3"/>
  <erode id="cut" in="uplift" feature-size="{0.6 * valleys}" hillslope="{clamp(valleys / 100 - 18, 25, 80)}"
         strength="{clamp(0.75 + valleys / 23000, 1, 1.15)}" sediment="0.03" angle="{clamp(atan(3 * relief / valleys), 20, 42)}"/>
  <glacier id="carved" in="cut" snow-line="{base + 0.45 * relief}" strength="0.9" moraines="{relief / 80}"/>

  <!-- Streams have since notched the floors and the walls. -->
  <blur id="notches" in="cut.flow" radius="{15 + valleys / 200}"/>
  <expr id="notched" a="carved" b="notches" formula="a - {0.028 * relief} * sqrt(max(b, 0) + 0.01)"/>

  <!-- Soil thins with height. Frost breaks the walls into buttresses, and then those into crags. -->
  <expr id="soil" a="carved" formula="0.55 - 0.33 * smoothstep({base + 0.3 * relief}, {base + 0.85 * relief}, a)"/>
  <weather id="walls" in="notched" soil="soil" feature-size="200" creep="0" hollows="1.2" rills="1.4" slides="0.1" crags="0.7" roughness="1"
           dip="35" seed="1"/>
  <resample id="fine" in="walls"/>
  <weather id="land" in="fine" soil="soil" creep="0.2" hollows="0.35" roughness="2.6" dip="35"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="cut.flow"/>
  <combine id="damp" a="land.channels" b="flow" op="max"/>
  <perlin id="dry" wavelength="350" amplitude="0.7" offset="0.45" octaves="7" gain="0.75" seed="9"/>
  <use id="woods" graph="vegetation.xml" in="fine" damp="damp" share="0.7" tree_line="{mix(base, snow_line, 0.7)}"/>
  <expr id="talus" a="land.scree" b="walls.scree" c="dry" like="land" as="mask" formula="max(a, 3 * (b - c))"/>
  <snow id="snow" in="land" snow-line="{snow_line}" angle="50"/>
  <weights id="cover" in="land">
    <layer name="grass" color="#6f7f52"/>
    <layer name="tundra" color="#84845f" mask="dry"/>
    <layer name="forest" color="#36473a" mask="woods"/>
    <layer name="scree" color="#9a968d" mask="talus"/>
    <layer name="rock" color="#7b7874" mask="land.rock"/>
    <layer name="snow" color="#f4f6f9" mask="snow.cover"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow" dip="35"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

<graph version="2" doc="Rounded hills under deep soil, with hollows, old landslides, meadows and woods.">
  <param name="relief" default="{if(world.endless, 600, min(180 + world.size / 30, 600))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 7500, min(1200 + world.size / 4, 7500))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" in="in" relief="{0.85 * relief}" base="{base + 0.1 * relief}" basins="{valleys}" direction="290"
       dissection="0.9" folding="0.2" seed="2"/>
  <erode id="cut" in="uplift" feature-size="{0.45 * valleys}" hillslope="{clamp(valleys / 65 - 22, 32, 90)}"
         strength="{clamp(0.5 + valleys / 11000, 0.85, 1.15)}" sediment="0.03" angle="{clamp(atan(2.3 * relief / valleys), 10, 32)}"/>

  <!-- Streams undercut the hillsides, which slump, and then the soil on them creeps and slides. -->
  <blur id="soft" in="cut" radius="35"/>
  <expr id="incised" a="cut" b="soft" formula="a - {0.7 - 0.5 * smoothstep(3500, 7000, valleys)} * max(b - a, 0)"/>
  <weather id="slumped" in="incised" soil="1" feature-size="260" creep="0" hollows="0.7" rills="1.3" slides="0.6" roughness="3"
           seed="1"/>
  <resample id="fine" in="slumped"/>
  <weather id="land" in="fine" soil="0.7" creep="0.3" hollows="0.4" slides="0.35" roughness="2.8"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="cut.flow"/>
  <combine id="damp" a="land.channels" b="flow" op="max"/>
  <perlin id="dry" wavelength="350" amplitude="0.7" offset="0.45" octaves="7" gain="0.75" seed="9"/>
  <use id="woods" graph="vegetation.xml" in="fine" damp="damp" share="0.25"/>
  <weights id="cover" in="land">
    <layer name="meadow" color="#6c7d52"/>
    <layer name="grass" color="#8b8f64" mask="dry"/>
    <layer name="forest" color="#3d4d38" mask="woods"/>
    <layer name="scree" color="#8d8068" mask="land.scree"/>
    <layer name="rock" color="#8c857a" mask="land.rock"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

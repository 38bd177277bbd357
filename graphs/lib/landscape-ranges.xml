<graph version="2" doc="Steep, dry ranges that streams have cut into spurs and ravines, under brush and grass.">
  <param name="relief" default="{if(world.endless, 1700, min(250 + world.size / 13, 1700))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 7500, min(1400 + world.size / 4, 7500))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" in="in" relief="{0.9 * relief}" base="{base + 0.07 * relief}" basins="{valleys}" folding="0.6"
       seed="1"/>

  <!-- Low ranges are of weak rock, so that they too are worn to straight slopes and sharp crests. -->
  <erode id="cut" in="uplift" feature-size="{0.3 * valleys}" hillslope="{min(6 + valleys / 200, 50)}"
         strength="{clamp(0.55 + valleys / 16000, 0.8, 1)}" sediment="0.03" angle="{clamp(atan(2.4 * relief / valleys), 12, 38)}"/>

  <!-- The streams have lately cut inner gorges, and ravines climb from them. -->
  <blur id="soft" in="cut" radius="35"/>
  <expr id="incised" a="cut" b="soft" formula="a - 0.7 * max(b - a, 0)"/>
  <weather id="ravined" in="incised" soil="0.8" feature-size="130" creep="0" hollows="1" rills="1.1" slides="0.4" roughness="1.5" seed="1"/>
  <resample id="fine" in="ravined"/>
  <weather id="land" in="fine" soil="0.56" creep="0.3" hollows="0.35" roughness="2.8"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="cut.flow"/>
  <combine id="damp" a="land.channels" b="flow" op="max"/>
  <perlin id="dry" wavelength="350" amplitude="0.7" offset="0.45" octaves="7" gain="0.75" seed="9"/>
  <remap id="beds" in="flow" from="0.4 0.7" to="0 1"/>
  <use id="brush" graph="vegetation.xml" in="fine" damp="damp" share="0.3"/>
  <weights id="cover" in="land">
    <layer name="grass" color="#999372"/>
    <layer name="scrub" color="#787859" mask="dry"/>
    <layer name="forest" color="#454d3b" mask="brush"/>
    <layer name="scree" color="#a79c88" mask="land.scree"/>
    <layer name="gravel" color="#b3aa98" mask="beds"/>
    <layer name="rock" color="#94887a" mask="land.rock"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

<graph version="2" doc="A desert plateau of level beds: canyons, mesas and buttes, with cliffs over talus.">
  <param name="relief" default="{if(world.endless, 900, min(250 + world.size / 20, 900))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 9000, min(1500 + world.size / 3, 9000))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" relief="1" basins="{valleys}" direction="240" dissection="1" seed="4"/>
  <expr id="plateau" a="uplift" b="in" formula="{base} + b + {relief} * (0.03 + 0.66 * a + 0.25 * smoothstep(0.32, 0.6, a))"/>
  <erode id="cut" in="plateau" feature-size="{0.45 * valleys}" hillslope="{clamp(valleys / 80 - 33, 22, 80)}"
         strength="{clamp(valleys / 13000, 0.35, 0.7)}" sediment="0.02" angle="{clamp(atan(2.2 * relief / valleys), 10, 39)}"/>
  <resample id="fine" in="cut"/>

  <!-- The beds are well cemented in some parts, and crumble in others. -->
  <perlin id="cement" like="uplift" wavelength="{valleys}" amplitude="1.1" offset="0.35" octaves="2" seed="171"/>
  <expr id="firm" a="cement" formula="clamp(a, 0.12, 1)"/>
  <strata id="layers" in="fine" mask="firm" thickness="{20 + relief / 5.5}" dip="1.5" folds="{relief / 15}" strength="0.85"/>

  <!-- The hard beds are bare, and the soft ones lie under their own waste. Washes cross the benches. -->
  <expr id="waste" a="layers.hardness" b="firm" formula="0.44 - 0.25 * a * b"/>
  <perlin id="swells" like="uplift" wavelength="{250 + valleys / 7}" amplitude="{relief / 16}" octaves="5" gain="0.42" seed="172"/>
  <blur id="washes" in="cut.flow" radius="{max(valleys / 100, 25)}"/>
  <expr id="hollowed" a="swells" b="washes" formula="a - {relief / 30} * (sqrt(max(b, 0) + 0.01) - 0.1)"/>
  <combine id="benches" a="layers" b="hollowed"/>
  <weather id="worn" in="benches" soil="waste" dip="2" creep="0.1" slides="0" hollows="0.5" crags="0.9" roughness="2.6"/>

  <!-- Sand gathers under the shrubs. -->
  <perlin id="mounds" wavelength="11" amplitude="0.3" octaves="2" gain="0.8" seed="8"/>
  <perlin id="thickets" like="uplift" wavelength="160" amplitude="3" offset="0.6" octaves="2" seed="10"/>
  <expr id="land" a="worn" b="mounds" c="thickets" formula="a + max(b, 0) * clamp(c, 0.1, 1.6)"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="cut.flow"/>
  <combine id="damp" a="worn.channels" b="flow" op="max"/>
  <remap id="beds" in="flow" from="0.4 0.7" to="0 1"/>
  <use id="brush" graph="vegetation.xml" in="fine" damp="damp" share="0.25" patch_size="150"/>
  <remap id="pale" in="layers.beds" from="0.25 0.6" to="0 1"/>
  <expr id="sandstone" a="worn.rock" b="layers.beds" as="mask" formula="a * smoothstep(0.55, 0.85, b)"/>
  <weights id="cover" in="land">
    <layer name="clay" color="#9c7762"/>
    <layer name="sand" color="#b59d81" mask="pale"/>
    <layer name="scrub" color="#757050" mask="brush" slope="0 25" strength="0.6"/>
    <layer name="scree" color="#937965" mask="worn.scree" strength="0.7"/>
    <layer name="gravel" color="#c9b08c" mask="beds" slope="0 15"/>
    <layer name="rock" color="#8c6450" mask="worn.rock"/>
    <layer name="sandstone" color="#c0a386" mask="sandstone"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow" dip="2" beds="layers.beds"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

<graph version="2" doc="The foot of a dry range: fans spread from its canyons, and streams have cut terraces into them.">
  <param name="relief" default="{if(world.endless, 1400, min(300 + world.size / 12, 1400))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 5000, min(700 + world.size / 4, 5000))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" relief="1" basins="{1.3 * valleys}" direction="190" dissection="0.6" seed="6"/>
  <expr id="front" a="uplift" b="uplift.ramp" as="mask" formula="smoothstep(0.45, 0.68, b + 0.25 * (a - 0.4))"/>
  <expr id="block" a="uplift" b="uplift.ramp" c="front" d="in" formula="{base} + d + {relief} * (0.2 * b + c * (0.12 + 0.62 * a))"/>
  <erode id="fans" in="block" feature-size="{valleys}" hillslope="{clamp(valleys / 40 - 55, 25, 70)}"
         strength="{clamp(0.35 + valleys / 6000, 0.9, 1.2)}" sediment="1" drain="0" angle="{clamp(atan(1.7 * relief / valleys), 15, 37)}"/>

  <!-- The streams have since cut down through their own gravel, with two pauses. -->
  <blur id="washes" in="fans.flow" radius="{20 + valleys / 80}"/>
  <perlin id="banks" like="fans" wavelength="{valleys / 8}" amplitude="0.8" offset="1" octaves="4" gain="0.55" seed="7"/>
  <expr id="depth" a="washes" b="banks" as="measure" formula="16 * a * b"/>
  <resample id="fine" in="fans"/>
  <expr id="terraced" a="fine" b="depth" c="front"
        formula="a - {relief / 200} * (1 - c) * (0.3 * min(b, 5) + 0.7 * smoothstep(0.4, 1, b) + 0.8 * smoothstep(1.9, 2.7, b))"/>
  <weather id="worn" in="terraced" soil="0.52" feature-size="{min(40 + valleys / 60, 256 * world.spacing)}" hollows="0.8" creep="0.1" roughness="2.6"/>

  <!-- Sand gathers under the shrubs. -->
  <perlin id="mounds" wavelength="11" amplitude="0.3" octaves="2" gain="0.8" seed="8"/>
  <perlin id="thickets" like="uplift" wavelength="160" amplitude="3" offset="0.6" octaves="2" seed="10"/>
  <expr id="land" a="worn" b="mounds" c="thickets" formula="a + max(b, 0) * clamp(c, 0.1, 1.6)"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="fans.flow"/>
  <combine id="damp" a="worn.channels" b="flow" op="max"/>
  <perlin id="dry" wavelength="350" amplitude="0.7" offset="0.45" octaves="7" gain="0.75" seed="9"/>
  <remap id="beds" in="flow" from="0.4 0.7" to="0 1"/>
  <use id="brush" graph="vegetation.xml" in="fine" damp="damp" share="0.25" patch_size="300"/>
  <weights id="cover" in="land">
    <layer name="grass" color="#a89d7e"/>
    <layer name="dirt" color="#968770" mask="dry"/>
    <layer name="scrub" color="#5f6545" mask="brush" strength="0.8"/>
    <layer name="scree" color="#9b8d7a" mask="worn.scree"/>
    <layer name="gravel" color="#c4b9a2" mask="beds"/>
    <layer name="rock" color="#87786a" mask="worn.rock"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

<graph version="2" doc="Old rock that an ice sheet has scoured: broad glens, and knolls and slabs among heath and bog.">
  <param name="relief" default="{if(world.endless, 1100, min(250 + world.size / 16, 1100))}" min="1" unit="m"
         doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="{world.sea_level + 200}" unit="m" doc="About the height of the lowest ground."/>
  <param name="valleys" default="{if(world.endless, 7500, min(1500 + world.size / 4, 7500))}" min="1" unit="m"
         doc="About the distance between main valleys."/>
  <input name="in" type="heightmap" default="0" doc="Large shapes of your own, which are added before the land is eroded."/>

  <use id="uplift" graph="uplift.xml" in="in" relief="{0.8 * relief}" base="{base + 0.1 * relief}" basins="{valleys}" direction="70"
       dissection="0.8" seed="5"/>
  <erode id="cut" in="uplift" feature-size="{0.8 * valleys}" hillslope="80"
         strength="{clamp(0.25 + valleys / 13000, 0.55, 0.8)}" sediment="0" angle="{clamp(atan(2.5 * relief / valleys), 12, 39)}"/>
  <glacier id="worn" in="cut" snow-line="{base + 0.1 * relief}" width="0.8" strength="0.8" moraines="0"/>

  <!-- The ice left knobs that are drawn out along its way, and plucked crags from them. -->
  <perlin id="knobs" like="uplift" wavelength="{valleys / 5}" amplitude="{relief / 18}" octaves="4" gain="0.65"
          stretch="1.8" direction="60"/>
  <combine id="scoured" a="worn" b="knobs"/>
  <weather id="knolls" in="scoured" soil="0.2" feature-size="300" hollows="0.9" rills="1.8" creep="0" slides="0" crags="0.8"
           roughness="1.5" dip="25" seed="1"/>
  <resample id="fine" in="knolls"/>
  <expr id="peat" like="fine" a="knolls.rock" formula="0.5 - 0.2 * a"/>
  <weather id="land" in="fine" soil="peat" creep="0.3" hollows="0.3" roughness="2.8" dip="25"/>

  <!-- Cover. Each layer lies over those before it. -->
  <resample id="flow" in="cut.flow"/>
  <combine id="damp" a="land.channels" b="flow" op="max"/>
  <perlin id="dry" wavelength="350" amplitude="0.7" offset="0.45" octaves="7" gain="0.75" seed="9"/>
  <use id="woods" graph="vegetation.xml" in="fine" damp="damp" share="0.15" tree_line="{base + 0.4 * relief}"/>
  <weights id="cover" in="land">
    <layer name="grass" color="#7b7d59"/>
    <layer name="heath" color="#696150" mask="dry"/>
    <layer name="marsh" color="#5a6a42" slope="0 4" slope-blend="5"/>
    <layer name="forest" color="#3b4d34" mask="woods"/>
    <layer name="scree" color="#8b887c" mask="land.scree"/>
    <layer name="rock" color="#8e8d88" mask="land.rock"/>
  </weights>
  <colorize id="color" in="cover" ground="land" damp="flow" dip="25"/>

  <output name="height" type="heightmap" from="land" doc="The ground."/>
  <output name="cover" type="layers" from="cover" doc="What lies on it, as weights with colors."/>
  <output name="color" type="layers" from="color" doc="The ground's color, with no light on it."/>
  <output name="flow" type="heightmap" from="flow" doc="A mask of the streams."/>
</graph>

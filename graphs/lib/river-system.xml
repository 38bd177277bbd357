<graph version="2" doc="Rivers along the true drainage, with tributaries, lakes and waterfalls. Erode the ground first.">
  <param name="count" type="int" default="24" min="0" doc="How many rivers and tributaries there are."/>
  <param name="sea_level" default="{world.sea_level}" unit="m" doc="Rivers end at this height, or at the map's edge."/>
  <param name="width" default="30" min="0" unit="m" doc="Of the largest river, at its mouth."/>
  <param name="depth" default="{sqrt(width) * 0.7}" min="0" unit="m" doc="Of the beds."/>
  <param name="bank" default="{width}" min="0" unit="m" doc="Width of the slope on each side."/>
  <param name="clearance" default="{world.size / 20}" min="0" unit="m" doc="The least distance between sources."/>
  <param name="lake_area" default="20000" min="0" unit="m²" doc="Smaller pits hold no lake; rivers cut through them."/>
  <input name="in" type="heightmap" doc="The ground."/>

  <lakes id="lakes" in="in" sea-level="{sea_level}" min-area="{lake_area}"/>

  <!-- Rivers run over the lakes' surface, so that they flow in and out again at its level. -->
  <river id="routes" in="lakes.surface" route="flow" count="{count}" sea-level="{sea_level}"
         clearance="{clearance}" width="{width}"/>
  <bezier-smooth id="rivers" in="routes" ground="lakes.surface"/>
  <carve id="beds" in="lakes" paths="rivers" lakes="lakes.depth" depth="{depth}" bank="{bank}" sea-level="{sea_level}"/>
  <waterfalls id="falls" in="rivers"/>

  <combine id="wet" a="beds.wet" b="lakes.wet" op="max"/>
  <merge id="water" a="beds.water" b="lakes.water"/>

  <output name="height" from="beds" doc="The ground with the beds in it."/>
  <output name="water" from="water" doc="A mesh of the rivers and lakes."/>
  <output name="wet" from="wet" doc="A mask of them."/>
  <output name="paths" from="rivers" doc="The rivers' center lines."/>
  <output name="falls" from="falls" doc="Points at waterfalls and rapids."/>
</graph>

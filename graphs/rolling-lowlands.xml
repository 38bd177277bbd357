<graph version="2" doc="Gentle farming country: fields and hedges, woods on the valley sides, streams and a lake.">
  <param name="relief" default="210" min="1" unit="m" doc="Of the hills above the valleys."/>
  <param name="field_size" default="210" min="20" unit="m" doc="The usual width of a field."/>
  <world size="5120" samples="2049" seed="5" sea-level="0"/>

  <perlin id="hills" wavelength="1900" amplitude="{relief}" offset="{relief * 0.55}" octaves="5" gain="0.4"/>
  <erode id="ground" in="hills" strength="0.6" hillslope="160" plains="0.3" sediment="1" drain="0.3"/>
  <use id="rivers" graph="river-system.xml" in="ground" width="18"/>

  <!-- Each Voronoi cell is a field with a crop of its own, and a hedge around it. -->
  <voronoi id="fields" cell="{field_size}" range="0 1" blend="4" jitter="0.7"/>
  <perlin id="patches" wavelength="700" amplitude="1" octaves="7" gain="0.6" seed="1"/>
  <perlin id="crowns" wavelength="16" amplitude="1" octaves="2" seed="2"/>
  <select id="steep" in="ground" slope="15" slope-blend="14"/>
  <expr id="trees" a="steep" b="patches" c="crowns" d="fields.border" as="mask"
        formula="8 * max(a + b - 0.55, 0.25 - d / 14 + b * 0.6) + 3 * c"/>
  <expr id="canopy" a="rivers.height" b="trees" c="crowns" d="rivers.wet"
        formula="a + b * (6 + 5 * c) * (1 - d) * smoothstep(0, 2, a)"/>

  <colorize id="crops" in="fields" ground="ground" variation="0.5">
    <stop at="0" color="#5f8242"/>
    <stop at="0.45" color="#76914c"/>
    <stop at="0.7" color="#8b9a56"/>
    <stop at="0.85" color="#b9ab6c"/>
    <stop at="1" color="#94825e"/>
    <paint color="#3d6332" mask="trees"/>
  </colorize>

  <write in="rivers.height" file="rolling-lowlands-height.png"/>
  <preview in="canopy" colors="crops" water="rivers.wet" view="oblique" zoom="2.65" focus="2400 2750" tilt="33"
           sun="280" sun-height="22" grain="0.2" file="rolling-lowlands.png"/>
</graph>

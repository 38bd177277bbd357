<graph version="2" doc="A river winding deep through a desert plateau, with side canyons and banded cliffs.">
  <param name="depth" default="1000" min="50" unit="m" doc="From the rim to the river."/>
  <param name="width" default="5200" min="500" unit="m" doc="From rim to rim."/>
  <param name="strata" type="int" default="6" min="1" doc="About how many cliffs there are in a wall."/>
  <world size="12288" samples="2049" seed="4"/>

  <!-- The distance from a meandering line, which noise turns into bays and promontories. -->
  <expr id="course" formula="abs(y - {world.center_y} - 1100 * sin(x / 19) - 0.25 * (x - {world.center_x}))"/>
  <warp id="away" in="course" distance="700" wavelength="2600" octaves="2"/>
  <perlin id="bays" wavelength="2200" amplitude="1.3" octaves="6"/>
  <expr id="gorge" a="away" b="bays" formula="{depth} * min(a * exp(b) / {width / 2}, 1 + a / 30000)"/>

  <!-- Streams cut side canyons, and hard beds stand out as cliffs. -->
  <erode id="cut" in="gorge" feature-size="3000" strength="1.3" angle="32" hillslope="8" sea-level="25" plains="0" drain="0"/>
  <combine id="capped" a="cut" b="{depth * 0.93}" op="smooth-min" smoothness="60"/>
  <terrace id="walls" in="capped" step="{depth / strata}" riser="0.4" strength="0.75" variation="0.7"/>
  <expr id="ground" a="walls" b="away" formula="mix(-12, max(a, 5), smoothstep(25, 110, b))"/>

  <perlin id="patches" wavelength="1500" amplitude="0.5" octaves="8" gain="0.9" seed="1"/>
  <select id="level" in="walls" slope="0 12"/>
  <expr id="scrub" a="level" b="patches" c="walls" formula="a * (c / {depth} - 0.4 + b)" as="mask"/>
  <colorize id="beds" in="walls" ground="ground" dip="0">
    <stop at="0" color="#6f6a50"/>
    <stop at="{depth * 0.15}" color="#8f7a62"/>
    <stop at="{depth * 0.3}" color="#b08a62"/>
    <stop at="{depth * 0.42}" color="#a5644a"/>
    <stop at="{depth * 0.55}" color="#c48e64"/>
    <stop at="{depth * 0.68}" color="#a86448"/>
    <stop at="{depth * 0.82}" color="#e3c296"/>
    <stop at="{depth}" color="#c49d6c"/>
    <paint color="#66694ac0" mask="scrub"/>
  </colorize>

  <write in="ground" file="canyon-height.png"/>
  <preview in="ground" colors="beds" palette="desert" sea-level="0" view="oblique" heading="62" tilt="32" sun="165" sun-height="22"
           zoom="2.35" focus="5700 6100" grain="0.4" file="canyon.png"/>
</graph>

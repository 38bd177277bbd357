<!-- A game level, 4 km at 1 m: a road runs from the coast over a river and through a village to a pass.
     docs/level.md builds it step by step. -->
<graph version="2">
  <world size="4032" samples="4033" seed="3" sea-level="0"/>

  <!-- The sketch: a coast, and a ridge with a pass. -->
  <perlin id="hills" wavelength="1300" amplitude="90" samples="1009"/>
  <expr id="coast" a="hills" formula="(3600 - y) * 0.06 + a * (0.3 + smoothstep(3600, 1500, y))"/>
  <path id="crest" points="200 900 1000 450 2000 600 2750 700 3400 1100 3900 1900" z="430 560 500 310 480 330" width="0"/>
  <sculpt id="ridge" in="coast" paths="crest" mode="raise" falloff="1200" sharpness="0.6"/>

  <!-- Nature, around the pass and the peaks, which must stay. -->
  <place id="marks" points="1000 450 2750 700 3400 1100"/>
  <distance id="near" in="marks" like="hills"/>
  <expr id="held" a="near" as="mask" formula="smoothstep(120, 20, a)"/>
  <erode id="eroded" in="ridge" keep="held" feature-size="800" strength="0.5" plains="0"/>

  <!-- A valley, with a river from a lake to the sea. -->
  <path id="line" points="1250 1650 1550 2200 1400 2800 1700 3400 1750 4000" z="48 30 14 3 -16" width="12" end-width="26" downhill="true"/>
  <bezier-smooth id="axis" in="line" step="4"/>
  <sculpt id="valley" in="eroded" paths="axis" falloff="600"/>
  <weather id="land" in="valley" like="world" soil="0.52"/>
  <place id="spring" points="1250 1650"/>
  <lakes id="lake" in="land" at="spring" radius="170" roughness="1" depth="9"/>
  <meander id="course" in="axis" ground="valley" sinuosity="1.7"/>
  <carve id="river" in="lake" paths="course" lakes="lake.depth" depth="2" angle="22"/>
  <combine id="wet" a="river.wet" b="lake.wet" op="max"/>

  <!-- The village, and the road through it. -->
  <path id="green" points="1720 2720 1830 2670 1930 2740 1920 2860 1820 2910 1720 2850" closed="true" width="0"/>
  <sculpt id="pad" in="river" paths="green" mode="flatten" falloff="110"/>
  <route id="way" in="pad" water="wet" from="0 3000" via="1820 2790" to="2750 700" min-radius="18"/>
  <carve id="ground" in="pad" paths="way" mode="grade" water="wet"/>

  <!-- Cover and props. -->
  <perlin id="patches" wavelength="500" amplitude="1" octaves="6" gain="0.6"/>
  <expr id="open" a="pad.weight" b="wet" c="land.soil" d="ground" formula="max(max(a, b), max(1 - c, d &lt; 4))"/>
  <expr id="woods" a="patches" b="ground" c="open" as="mask" formula="smoothstep(0, 0.1, a + 0.3 - abs(b - 170) / 400) * (1 - c)"/>
  <weights id="cover" in="ground">
    <layer name="grass"/> <layer name="tundra" height="380" height-blend="160"/> <layer name="forest" mask="woods"/>
    <layer name="scree" mask="land.scree"/> <layer name="rock" mask="land.rock"/> <layer name="sand" height="-1000 1.2" height-blend="1.5"/>
    <layer name="gravel" mask="wet"/> <layer name="road" color="#9a8a70" mask="ground.wet"/>
  </weights>
  <scatter id="wild" in="ground" spacing="8" avoid="ground.paths" clearance="4">
    <kind name="pine" share="3" sizes="0.7 1.4" density="woods"/> <kind name="rock" sizes="0.5 3" density="land.scree"/>
  </scatter>
  <distance id="village" in="green"/>
  <scatter id="houses" in="ground" spacing="24" density="village.inside" avoid="ground.paths" clearance="7"> <kind name="house"/> </scatter>
  <merge id="props" a="wild" b="houses"/>

  <!-- The rules. A seed that breaks one fails the build. -->
  <assert in="pad" where="village.inside" test="max &lt; 48" message="The village is too far above its river"/>
  <assert in="ground" at="houses" test="count >= 10" message="There is no room for houses"/>
  <assert in="river.paths" test="min &lt; 0" message="The river does not reach the sea"/>
  <assert in="ground.paths" test="length &lt; 7500" message="The way to the pass is too long"/>

  <!-- For the engine. Unreal takes only certain sizes, so a quick look gets the nearest. -->
  <merge id="water" a="river.water" b="lake.water"/>
  <resample id="landscape" in="ground" samples="{4032 / 2 ^ round(log(world.spacing) / log(2)) + 1}"/>
  <export in="landscape" weights="cover" points="props" paths="ground.paths" water="water" engine="unreal"/>
  <colorize id="color" in="cover" ground="ground"/>
  <triangulate id="mesh" in="ground" max-error="0.4" texture="color" roughness="color.roughness"/>
  <merge id="model" a="mesh" b="water" c="ground.bridges"/>
  <write in="model" file="valley-level.glb"/>
  <preview in="ground" colors="color" water="water" bridges="ground.bridges" view="oblique" heading="15" file="valley-level.png"/>
</graph>

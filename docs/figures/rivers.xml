<!-- The stages of docs/rivers.md, all on one small island. -->
<graph version="2">
  <world size="6144" samples="769" seed="14"/>

  <shape id="dome" type="island" radius="3300" falloff="0.9" base="-110" height="330"/>
  <perlin id="hills" wavelength="1500" amplitude="165" octaves="2" gain="0.9"/>
  <expr id="island" a="dome" b="hills" formula="a + b * min((a + 130) / 200, 1)"/>
  <voronoi id="land" in="island" cell="330" jitter="0.9" blend="48" levels="15" range="-105 455"/>
  <preview in="land" file="rivers-voronoi.png">
    <overlay in="land.cells" color="#ffffff60" width="1"/>
  </preview>

  <river id="centers" in="land" cells="land.cells" count="9" width="60" source-width="30"
         min-length="1200"/>
  <river id="edges" in="land" cells="land.cells" count="9" width="60" source-width="30"
         route="edges"/>
  <preview in="land" paths="centers" file="rivers-centers.png"/>
  <preview in="land" paths="edges" file="rivers-edges.png"/>

  <erode id="worn" in="island" sea-level="0"/>
  <river id="flow" in="worn" route="flow" count="40" width="60" source-width="20"/>
  <preview in="worn" paths="flow" file="rivers-flow.png"/>

  <lakes id="lakes" in="land"/>
  <preview in="lakes" water="lakes.water" file="rivers-lakes.png"/>

  <bezier-smooth id="courses" in="centers" ground="lakes.surface"/>
  <preview in="lakes" water="lakes.water" paths="courses" file="rivers-smooth.png"/>

  <carve id="beds" in="lakes" paths="courses" lakes="lakes.depth" depth="8" bank="36"/>
  <merge id="water" a="beds.water" b="lakes.water"/>
  <preview in="beds" water="water" view="oblique" heading="-50" zoom="4" focus="4700 3900"
           width="800" file="rivers-carve.png"/>

  <waterfalls id="falls" in="courses"/>
  <preview in="beds" water="water" points="falls" file="rivers-falls.png"/>

  <path id="line" points="1300 4500  2400 4550  2500 4150  1600 3900  1800 3400  2900 3300" width="30"/>
  <bezier-smooth id="bends" in="line"/>
  <carve id="road" in="land" paths="bends" mode="grade" max-grade="0.12" bank="60" ends="free"/>
  <preview in="road" view="oblique" heading="10" zoom="3" focus="2100 4000" width="800"
           file="rivers-road.png">
    <overlay in="road.wet" color="#b9b2a6"/>
  </preview>

  <perlin id="swell" wavelength="1200" amplitude="2" size="1536" samples="769"/>
  <expr id="plain" a="swell" formula="a + 40 - x / 200 + abs(y - 768) / 90"/>
  <expr id="rain" like="swell" formula="smoothstep(1000, 600, x)"/>
  <path id="axis" in="plain" points="0 740  1536 790" width="26" downhill="true"/>
  <meander id="loops" in="axis" ground="plain" sinuosity="1.5"/>
  <carve id="floods" in="plain" paths="loops" rain="rain" depth="6" fill="0.3" floodplain="11"/>
  <preview in="floods" water="floods.water" sea="false" view="oblique" heading="0" tilt="40" zoom="1.7" focus="768 768" width="800"
           file="rivers-floodplain.png"/>
</graph>

<graph version="2">
  <perlin id="lowland" amplitude="90" offset="160"/>
  <use id="range" graph="mountain-range.xml" in="lowland" length="7000" width="5000"/>
  <use id="isle" graph="island-mask.xml" in="range" depth="60"/>
  <erode id="land" in="isle.height" sea-level="0"/>
  <use id="rivers" graph="river-system.xml" in="land"/>
  <use id="cover" graph="standard-splat.xml" in="rivers" wet="rivers.wet"/>
  <preview in="rivers" weights="cover" water="rivers.water" view="oblique" zoom="1.35" focus="4096 4096" file="library.png"/>
</graph>

<!-- The pictures of docs/roads.md and of meanders. -->
<graph version="2">
  <world size="640" samples="641" seed="2"/>

  <perlin id="hills" wavelength="260" amplitude="16" gain="0.4"/>
  <expr id="slope" a="hills" formula="20 - y / 200 + (a + 0.42 * (x - 150)) * smoothstep(140, 260, x)"/>
  <path id="line" points="90 0 110 640" width="12" downhill="true"/>
  <meander id="course" in="line" ground="slope" sinuosity="1.3"/>
  <carve id="river" in="slope" paths="course" depth="2"/>
  <route id="way" in="river" water="river.wet" from="20 150" to="590 330" max-grade="0.12"/>
  <carve id="road" in="river" paths="way" mode="grade" water="river.wet"/>
  <preview in="road" water="river.water" paths="road.paths" view="oblique" heading="70" width="800" file="roads-route.png"/>

  <perlin id="rough" wavelength="1500" amplitude="1" size="4096" samples="769"/>
  <expr id="valley" a="rough" formula="(3800 - y) / 120 + 3 * a + (150 + 120 * a) * smoothstep(max(y - 1200, 0) / 4 - 250, max(y - 1200, 0) / 4 + 600, abs(x - 2048) + 60 * a)"/>
  <path id="axis" points="2048 0 2048 4096" width="18" end-width="44" downhill="true"/>
  <meander id="bends" in="axis" ground="valley" sinuosity="2" max-cut="5"/>
  <carve id="plain" in="valley" paths="bends" sea-level="0"/>
  <preview in="plain" water="plain.water" sea-level="0" file="rivers-meander.png"/>
</graph>

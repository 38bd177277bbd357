<graph version="1">
  <perlin id="hills" wavelength="2000" amplitude="300" />
  <expr id="atoll" a="hills" formula="a + 600 * exp(-((hypot(x - 4096, y - 4096) - 2400) / 800) ^ 2) - 300" />
  <preview in="atoll" file="example.png" width="96" />
<write in="atoll.height" file="exact-3.r32" /><write in="atoll" file="exact-4.r32" /></graph>

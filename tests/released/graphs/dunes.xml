<graph version="1" doc="A sand sea: long, gentle slopes toward the wind, and slip faces behind sharp crests.">
  <param name="spacing" default="290" min="20" unit="m" doc="From one large crest to the next." />
  <param name="height" default="{spacing / 8}" min="0" unit="m" doc="Of a large dune." />
  <param name="wind" default="25" unit="degrees" doc="Where it blows to, from east toward south." />
  <world size="4096" samples="2049" seed="3" />

  
  <perlin id="bend" wavelength="{spacing * 1.8}" amplitude="0.9" octaves="3" gain="0.4" stretch="2.5" direction="{wind}" />
  <perlin id="wiggle" wavelength="{spacing * 0.5}" amplitude="0.9" octaves="2" gain="0.3" seed="1" />
  <expr id="large" a="bend" formula="((x * cos({wind}) + y * sin({wind})) / {spacing} + a) % 1" />
  <expr id="small" a="wiggle" formula="((x * cos({wind - 35}) + y * sin({wind + 40})) / {spacing / 3.5} + a) % 1" />

  
  <perlin id="supply" wavelength="{spacing * 1.8}" amplitude="0.9" offset="0.85" octaves="2" seed="2" />
  <expr id="crests" a="large" b="supply" formula="{height} * max(b, 0) * min(smoothstep(0, 1, a) / 0.87, smoothstep(1, 0.6, a) / 0.58)" />
  <expr id="riders" a="small" b="large" c="supply" formula="{height / 7} * min(smoothstep(0, 1, a), (1 - a) * 3.5) * smoothstep(0.78, 0.4, b) * smoothstep(0, 0.25, b) * c" />
  <perlin id="swell" wavelength="{spacing * 6}" amplitude="{height}" octaves="2" seed="3" />
  <expr id="sand" a="crests" b="riders" c="swell" formula="a + b + c" />

  <colorize id="tints" in="crests">
    <stop at="0" color="#dcae78" />
    <stop at="{height * 0.2}" color="#dea970" />
    <stop at="{height}" color="#dc9a5c" />
  </colorize>

  <write in="sand" file="dunes-height.png" />
  <preview in="sand" colors="tints" palette="desert" view="oblique" heading="-15" tilt="26" zoom="2.6" focus="2000 2250" sun="265" sun-height="18" file="dunes.png" width="96" />
<write in="sand" file="exact-16.r32" /></graph>

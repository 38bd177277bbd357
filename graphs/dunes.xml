<graph version="2" doc="The edge of a sand sea, where its ridges break up into barchans.">
  <param name="spacing" default="200" min="20" unit="m" doc="From one large crest to the next."/>
  <param name="height" default="{spacing / 10}" min="0.1" unit="m" doc="Of a large dune."/>
  <param name="wind" default="310" unit="degrees" doc="Where it comes from, clockwise from north."/>
  <world size="4096" samples="2049" seed="3"/>

  <perlin id="plain" wavelength="1800" amplitude="22" octaves="9" gain="0.48"/>
  <perlin id="edge" wavelength="2000" amplitude="0.25" octaves="2" seed="1"/>
  <expr id="supply" a="edge" formula="1.9 - y / 1900 + a"/>
  <expr id="sand" a="supply" formula="max(a, 0.14)"/>
  <dunes id="erg" in="plain" sand="sand" wavelength="{spacing}" height="{height}" wind-from="{wind}"/>

  <weights id="cover" in="erg">
    <layer name="gravel" color="#b39470"/>
    <layer name="sand" color="#dea668" mask="erg.cover"/>
  </weights>
  <colorize id="color" in="cover" ground="erg" variation="0.6"/>

  <write in="erg" file="dunes-height.png"/>
  <preview in="erg" colors="color" palette="desert" view="eye" eye="2500 3700" eye-height="260" heading="345" pitch="-15"
           sun="255" sun-height="16" file="dunes.png"/>
</graph>

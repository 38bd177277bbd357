<graph version="2" doc="Plain hills.">
  <param name="relief" default="200" unit="m" doc="Their height."/>
  <perlin id="noise" wavelength="1500" amplitude="{relief}"/>
  <output name="height" from="noise" type="heightmap" doc="The hills."/>
</graph>

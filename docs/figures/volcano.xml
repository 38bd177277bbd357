<graph version="2">
  <world samples="1281" seed="1"/>
  <perlin id="plain" wavelength="3000" amplitude="40"/>
  <volcano id="peak" in="plain"/>
  <preview in="peak" sea="false" view="oblique" zoom="2.1" focus="3900 4440" tilt="34" width="1200" file="volcano.png"/>
</graph>

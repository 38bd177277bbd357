<graph version="1">
  <world samples="1281" seed="1"/>
  <perlin id="plain" wavelength="3000" amplitude="40"/>
  <volcano id="peak" in="plain"/>
  <preview in="peak" sea="false" view="oblique" zoom="1.7" focus="4096 4096" tilt="24" width="1200" file="volcano.png"/>
</graph>

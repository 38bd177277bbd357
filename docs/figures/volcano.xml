<graph version="1">
  <world samples="1537" seed="1"/>
  <perlin id="plain" wavelength="3000" amplitude="40"/>
  <volcano id="peak" in="plain"/>
  <preview in="peak" sea="false" view="oblique" zoom="1.9" file="volcano.png"/>
</graph>

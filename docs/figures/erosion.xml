<!-- An island before and after erode, and a smooth hill after gullies. -->
<graph version="2">
  <world size="16384" samples="1025" seed="4"/>

  <perlin id="noise" wavelength="6000" amplitude="1100" octaves="9" gain="0.47"/>
  <shape id="dome" type="island" radius="9400" falloff="1" base="-250" height="1300"/>
  <expr id="island" a="dome" b="noise" formula="a + b * (0.3 + a / 1700)"/>
  <erode id="worn" in="island" sea-level="0"/>
  <blur id="smooth" in="island" radius="500"/>
  <gullies id="cut" in="smooth" wavelength="700" strength="1.2" min-slope="2"/>

  <preview in="island" sea-level="0" width="520" file="erosion-before.png"/>
  <preview in="worn" sea-level="0" file="erosion-after.png"/>
  <preview in="cut" sea-level="0" width="520" file="erosion-gullies.png"/>
</graph>

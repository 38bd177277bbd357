<!-- The pictures of docs/erosion.md. -->
<graph version="2">
  <world size="16384" samples="1025" seed="4"/>

  <perlin id="noise" wavelength="6000" amplitude="1100" octaves="9" gain="0.47"/>
  <shape id="dome" type="island" radius="9400" falloff="1" base="-250" height="1300"/>
  <expr id="island" a="dome" b="noise" formula="a + b * (0.3 + a / 1700)"/>
  <erode id="worn" in="island" sea-level="0"/>
  <blur id="smooth" in="island" radius="500"/>
  <gullies id="cut" in="smooth" wavelength="700" strength="1.6" min-slope="2"/>

  <preview in="island" sea-level="0" width="520" file="erosion-before.png"/>
  <preview in="worn" sea-level="0" file="erosion-after.png"/>
  <preview in="cut" sea-level="0" width="520" file="erosion-gullies.png"/>

  <!-- The same hills with short and long slopes. -->
  <perlin id="hills" size="2560" samples="641" wavelength="2400" amplitude="330" offset="600"/>
  <erode id="short" in="hills" hillslope="10"/>
  <erode id="long" in="hills" hillslope="70"/>
  <preview in="short" palette="gray" shadows="0" sun-height="45" width="400" file="erosion-hillslope-10.png"/>
  <preview in="long" palette="gray" shadows="0" sun-height="45" width="400" file="erosion-hillslope-70.png"/>

  <perlin id="masses" size="9216" samples="769" wavelength="7000" amplitude="1300" offset="1800"/>
  <erode id="range" in="masses" feature-size="3000"/>
  <glacier id="alps" in="range"/>
  <preview in="range" palette="gray" shadows="0" sun-height="45" width="400" file="glacier-before.png"/>
  <preview in="alps" palette="gray" shadows="0" sun-height="45" width="400" file="glacier-after.png"/>
  <preview in="alps" palette="gray" shadows="0" sun-height="45" width="400" file="glacier-ice.png">
    <overlay in="alps.ice" color="#9cc8f0a0"/>
  </preview>

  <shape id="mesa" size="1024" samples="513" radius="250" falloff="0.06" height="200"/>
  <warp id="crag" in="mesa" distance="50" wavelength="300"/>
  <thermal id="scree" in="crag"/>
  <preview in="scree" palette="desert" view="oblique" zoom="1.05" width="720" file="erosion-thermal.png"/>
</graph>

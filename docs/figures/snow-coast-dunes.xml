<!-- A range in winter and in spring, a shore before and after coast, and dunes by their supply. -->
<graph version="2">
  <world size="3072" samples="1025" seed="2"/>

  <perlin id="range" wavelength="4000" amplitude="800" offset="1500" gain="0.45"/>
  <erode id="worn" in="range"/>
  <weather id="peaks" in="worn"/>
  <snow id="winter" in="peaks"/>
  <snow id="spring" in="peaks" snow-line="1550"/>
  <weights id="white" in="winter"><layer name="rock"/><layer name="snow" mask="winter.cover"/></weights>
  <weights id="patchy" in="spring">
    <layer name="tundra"/><layer name="rock" mask="peaks.rock"/><layer name="snow" mask="spring.cover"/>
  </weights>
  <preview in="winter" weights="white" width="520" file="snow-winter.png"/>
  <preview in="spring" weights="patchy" width="520" file="snow-spring.png"/>

  <perlin id="hills" wavelength="1100" amplitude="150" gain="0.4"/>
  <expr id="dome" a="hills" formula="a + 0.14 * (1050 - hypot(x - 1536, y - 1536))"/>
  <erode id="island" in="dome" strength="0.5"/>
  <coast id="shore" in="island"/>
  <weights id="green" in="island"><layer name="grass"/></weights>
  <weights id="rocky" in="shore">
    <layer name="grass"/><layer name="cliff" mask="shore.cliff"/><layer name="basalt" mask="shore.platform"/>
    <layer name="sand" mask="shore.beach"/>
  </weights>
  <preview in="island" weights="green" sea-level="0" width="520" file="coast-before.png"/>
  <preview in="shore" weights="rocky" sea-level="0" width="520" file="coast-after.png"/>

  <expr id="supply" formula="x / 3072"/>
  <dunes id="erg" sand="supply" wavelength="150"/>
  <weights id="sandy" in="erg"><layer name="gravel" color="#b39470"/><layer name="sand" color="#dea668" mask="erg.cover"/></weights>
  <crop id="strip" in="erg" width="3072" height="1300"/>
  <preview in="strip" weights="sandy" palette="desert" sun="290" sun-height="22" file="dunes-supply.png"/>
</graph>

<!-- One cover in flat and in natural colors, unlit; and its plants. -->
<graph version="2">
  <world size="2048" samples="641" seed="4"/>
  <perlin id="masses" wavelength="2200" amplitude="420" offset="700" octaves="5"/>
  <erode id="cut" in="masses" feature-size="900"/>
  <weather id="land" in="cut" soil="0.42"/>
  <use id="woods" graph="vegetation.xml" in="cut" damp="land.channels" share="0.25"/>
  <weights id="cover" in="land">
    <layer name="grass" color="#78855a"/> <layer name="forest" mask="woods"/>
    <layer name="scree" mask="land.scree"/> <layer name="rock" mask="land.rock"/>
  </weights>
  <colorize id="flat" in="cover"/>
  <colorize id="color" in="cover" ground="land" damp="cut.flow"/>
  <write in="flat" file="color-flat.png"/>
  <write in="color" file="color-natural.png"/>

  <perlin id="downs" wavelength="1200" amplitude="70" offset="300" octaves="5"/>
  <biomes id="biomes" temperature="8" rain="0.72" ground="downs"/>
  <colorize id="green" in="biomes" ground="downs"/>
  <use id="plants" graph="flora.xml" in="downs" biomes="biomes" temperature="8"/>
  <preview in="downs" colors="green" points="plants" sea="false" view="eye" eye="700 1500" heading="40" eye-height="30" pitch="-8"
           width="1200" file="plants-eye.png"/>
</graph>

<!-- The pictures of docs/sketches.md. -->
<graph version="2">
  <world size="4096" samples="769"/>
  <perlin id="hills" wavelength="1200" amplitude="50" offset="180"/>
  <path id="crest" points="700 800 1900 1300 2400 2100 3400 2300" z="520 800 700 560" width="0"/>
  <path id="spur" points="1900 1300 2800 700" z="800 420" width="0"/>
  <merge id="crests" a="crest" b="spur"/>
  <sculpt id="ridge" in="hills" paths="crests" mode="raise" falloff="900" sharpness="0.7"/>

  <shape id="knoll" aspect="0.5" falloff="1" height="90" size="600" samples="65"/>
  <place id="knolls" points="2400 3500 3000 3400 3500 3600"/>
  <stamp id="sketch" in="ridge" shape="knoll" at="knolls" angle="-30"/>

  <distance id="away" in="crests"/>
  <expr id="held" a="away" as="mask" formula="smoothstep(40, 0, a)"/>
  <warp id="wavy" in="sketch" distance="110" wavelength="600" seed="1"/>
  <warp id="wavy_crest" in="held" distance="110" wavelength="600" seed="1"/>
  <erode id="land" in="wavy" keep="wavy_crest"/>

  <path id="yard" points="700 2600 1400 2500 1500 3100 800 3300" closed="true" width="0"/>
  <sculpt id="plain" in="sketch" paths="yard" mode="flatten" falloff="100"/>
  <sculpt id="eroded" in="land" paths="yard" mode="flatten" falloff="100"/>
  <contours id="lines" in="eroded" interval="50"/>
  <preview in="plain" grid="true" sun-height="45" width="769" file="sketch-plain.png"/>
  <preview in="eroded" paths="lines" sun-height="45" width="769" file="sketch-eroded.png"/>

  <perlin id="meadow" wavelength="600" amplitude="25" offset="100" size="1024" samples="1025"/>
  <path id="corners" points="120 420 350 520 560 440 700 560 900 500" z="150 175 165 180 140" width="0"/>
  <bezier-smooth id="edge" in="corners"/>
  <sculpt id="scarp" in="meadow" paths="edge" mode="raise" falloff="300" side="left"/>
  <weather id="cliff" in="scarp"/>
  <weights id="cover" in="cliff"> <layer name="grass"/> <layer name="scree" mask="cliff.scree"/> <layer name="rock" mask="cliff.rock"/> </weights>
  <preview in="cliff" weights="cover" view="eye" eye="560 760" focus="690 580" sun="285" width="800" file="sketch-cliff.png"/>
</graph>

<graph version="2" doc="Modes and children of the sketching nodes that no example has.">
  <perlin id="hills" wavelength="3000" amplitude="300" offset="400"/>
  <path id="line" points="900 900 7000 6000 6500 1500 1200 5200" z="300 700 500 650" width="60"/>
  <path id="yard" points="3000 2500 6000 2800 5600 5400 2600 5000" closed="true" z="500 600 450 520" width="0"/>
  <path id="lane" points="500 4000 7500 3600" z="350" width="40"/>
  <merge id="all" a="line" b="yard"><with from="lane"/></merge>
  <sculpt id="met" in="hills" paths="all" falloff="500"/>
  <sculpt id="gorge" in="met" paths="line" mode="lower" side="left" falloff="600"/>
  <shape id="mesa" type="rectangle" size="900" samples="33" height="200"/>
  <scatter id="houses" in="gorge" along="all" spacing="400" offset="120" side="right">
    <obstacle in="yard" clearance="100"/>
  </scatter>
  <stamp id="town" in="gorge" shape="mesa" at="houses" op="max" fade="0.3"/>
  <brush id="painted" in="town">
    <stroke mode="flatten" radius="900" points="1500 6500 4000 7000"/>
    <stroke mode="roughen" radius="900" points="6000 7000 7500 5000"/>
  </brush>
  <brush id="zone" as="mask">
    <stroke mode="paint" radius="1500" points="2000 2000 6000 3000"/>
    <stroke mode="erase" radius="600" points="4000 2500"/>
  </brush>
  <measure id="within" in="painted" where="zone"/>
  <expr id="land" a="painted" formula="a - base"><with name="base" from="within.mean"/></expr>
  <preview in="land" points="houses" view="eye" eye-height="300" file="eye.png"/>
  <write in="houses" file="houses.csv"/>
</graph>

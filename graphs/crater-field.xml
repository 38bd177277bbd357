<!-- A small field of craters, made seamless and repeated: ground that a game can wrap around. -->
<graph version="2">
  <param name="craters" type="int" default="700" min="0" doc="Craters on one tile."/>
  <param name="columns" type="int" default="3" min="1" doc="Copies from west to east."/>
  <param name="rows" type="int" default="2" min="1" doc="Copies from north to south."/>
  <world size="4096" samples="513" seed="4"/>

  <perlin id="plain" wavelength="1800" amplitude="45" octaves="7"/>

  <!-- A size of 1 is a crater of 20 m radius. Small ones are far more common. -->
  <scatter id="impacts" count="{craters}" sizes="1 18" exponent="1.3"/>
  <crater id="pitted" in="plain" at="impacts" radius="20" mode="replace" wear="0.9"/>
  <crater id="large" in="pitted" x="1750" y="1900" radius="760" floor="0.45" peak="110" terraces="2" mode="replace"/>

  <tile id="field" in="large" columns="{columns}" rows="{rows}"/>

  <write in="field" file="crater-field-height.png"/>
  <preview in="field" palette="desert" sun-height="24" file="crater-field.png"/>
</graph>

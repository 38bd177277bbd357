<graph version="2">
  <world size="8192" samples="513" seed="2"/>
  <perlin id="hills" wavelength="4500" amplitude="1000" offset="260"/>
  <erode id="ground" in="hills" sea-level="0"/>

  <weights id="standard" in="ground" range="0 750"/>
  <preview in="ground" weights="standard" width="513" file="surface-standard.png"/>

  <perlin id="woods" wavelength="900" amplitude="6" offset="1" gain="0.6" seed="1"/>
  <weights id="splat" in="ground">
    <layer name="grass"/>
    <layer name="forest" height="60 500" slope="0 30" mask="woods"/>
    <layer name="rock" slope="38" color="#7d756c"/>
    <layer name="snow" height="550" facing="0" facing-spread="150"/>
  </weights>
  <preview in="ground" weights="splat" width="513" file="surface-layers.png"/>

  <preview in="ground" palette="natural" width="257" scale-bar="false" file="palette-natural.png"/>
  <preview in="ground" palette="desert" width="257" scale-bar="false" file="palette-desert.png"/>
  <preview in="ground" palette="arctic" width="257" scale-bar="false" file="palette-arctic.png"/>
  <preview in="ground" palette="moon" width="257" scale-bar="false" file="palette-moon.png"/>
  <preview in="ground" palette="atlas" width="257" scale-bar="false" file="palette-atlas.png"/>
  <preview in="ground" palette="gray" width="257" scale-bar="false" file="palette-gray.png"/>
</graph>

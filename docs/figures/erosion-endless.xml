<!-- The pictures of an endless world in docs/erosion.md. -->
<graph version="2">
  <world size="524288" samples="513" origin="-262144 -262144" margin="auto" sea-level="0"/>

  <perlin id="noise" wavelength="90000" amplitude="2400" offset="500" octaves="11"/>
  <erode id="far" in="noise" feature-size="4096" catchment="200"/>
  <preview in="far" paths="far.rivers" exaggeration="6" width="420" file="erosion-far.png"/>

  <perlin id="close" size="32768" samples="513" origin="-16384 -16384" wavelength="90000" amplitude="2400" offset="500" octaves="11"/>
  <erode id="near" in="close" feature-size="4096" catchment="3"/>
  <preview in="near" paths="near.rivers" width="420" file="erosion-near.png"/>
</graph>

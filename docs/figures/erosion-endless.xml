<!-- The pictures of an endless world in docs/erosion.md. -->
<graph version="2">
  <world size="524288" samples="1025" origin="-262144 -262144" margin="auto" sea-level="0"/>

  <perlin id="noise" size="32768" samples="1025" origin="0 -65536" wavelength="90000" amplitude="2400" offset="500" octaves="11"/>
  <erode id="land" in="noise" feature-size="4096" catchment="2"/>
  <preview in="land" paths="land.rivers" width="420" file="erosion-near.png"/>

  <resample id="wide" in="noise" like="world"/>
  <erode id="far" in="wide" feature-size="4096" catchment="150"/>
  <preview in="far" paths="far.rivers" exaggeration="4" width="420" file="erosion-far.png"/>
</graph>

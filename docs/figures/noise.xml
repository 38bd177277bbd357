<!-- One picture of each noise. -->
<graph version="2">
  <world size="8192" samples="1025" seed="3"/>

  <perlin id="perlin" offset="100"/>
  <perlin id="bend" wavelength="3000" amplitude="600" octaves="3" seed="1"/>
  <perlin id="ridged" mode="ridged" wavelength="4096" amplitude="400" damping="0.8" warp-x="bend" offset="400"/>
  <perlin id="billow" mode="billow" amplitude="130" offset="100"/>
  <sine-octaves id="sine" offset="100"/>
  <patches id="patches" offset="100"/>
  <spectral id="spectral" offset="100"/>
  <subdivide id="subdivide" offset="100"/>
  <worley id="worley" wavelength="2048" amplitude="700" octaves="5" gain="0.4"/>
  <worley id="cracks" feature="f2-f1"/>

  <preview in="perlin" file="noise-perlin.png" width="360"/>
  <preview in="ridged" file="noise-ridged.png" width="360"/>
  <preview in="billow" file="noise-billow.png" width="360"/>
  <preview in="sine" file="noise-sine.png" width="360"/>
  <preview in="patches" file="noise-patches.png" width="360"/>
  <preview in="spectral" file="noise-spectral.png" width="360"/>
  <preview in="subdivide" file="noise-subdivide.png" width="360"/>
  <preview in="worley" file="noise-worley.png" width="360"/>
  <preview in="cracks" file="noise-cracks.png" width="360"/>
</graph>

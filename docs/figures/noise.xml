<!-- One picture of each noise. -->
<graph version="1">
  <world size="8192" samples="513" seed="3"/>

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

  <preview in="perlin" file="noise-perlin.png"/>
  <preview in="ridged" file="noise-ridged.png"/>
  <preview in="billow" file="noise-billow.png"/>
  <preview in="sine" file="noise-sine.png"/>
  <preview in="patches" file="noise-patches.png"/>
  <preview in="spectral" file="noise-spectral.png"/>
  <preview in="subdivide" file="noise-subdivide.png"/>
  <preview in="worley" file="noise-worley.png"/>
  <preview in="cracks" file="noise-cracks.png"/>
</graph>

<graph version="1">
  <perlin id="bend" wavelength="3000" amplitude="600" octaves="3" seed="1" />
  <perlin id="range" mode="ridged" wavelength="4096" amplitude="400" damping="0.8" offset="500" warp-x="bend" />
  <preview in="range" file="example.png" width="96" />
<write in="bend.height" file="exact-3.r32" /><write in="range.height" file="exact-4.r32" /><write in="range" file="exact-5.r32" /></graph>

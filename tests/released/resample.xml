<graph version="1">
  <perlin id="coarse" wavelength="3000" amplitude="600" samples="33" />
  <resample id="fine" in="coarse" />
  <preview in="fine" file="example.png" width="96" />
<write in="fine.height" file="exact-3.r32" /><write in="fine" file="exact-4.r32" /></graph>

<graph version="1">
  <perlin id="hills" wavelength="1500" amplitude="300" />
  <transform id="folds" in="hills" scale="4 1.5" angle="-35" />
  <preview in="folds" file="example.png" width="96" />
<write in="folds.height" file="exact-3.r32" /><write in="folds" file="exact-4.r32" /></graph>

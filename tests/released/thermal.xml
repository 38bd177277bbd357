<graph version="1">
  <perlin id="crags" wavelength="2500" amplitude="900" mode="ridged" />
  <thermal id="scree" in="crags" />
  <preview in="scree" sea="false" file="example.png" width="96" />
<write in="scree.height" file="exact-3.r32" /><write in="scree.debris" file="exact-4.r32" /><write in="scree" file="exact-5.r32" /></graph>

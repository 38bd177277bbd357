<graph version="1">
  <perlin id="hills" wavelength="5000" amplitude="900" octaves="8" />
  <erode id="worn" in="hills" />
  <preview in="worn" sea="false" file="example.png" width="96" />
<write in="worn.height" file="exact-3.r32" /><write in="worn.flow" file="exact-4.r32" /><write in="worn.wear" file="exact-5.r32" /><write in="worn.deposit" file="exact-6.r32" /><write in="worn" file="exact-7.r32" /></graph>

<graph version="1">
  <patches id="downs" wavelength="1024" amplitude="300" offset="100" />
  <preview in="downs" file="example.png" width="96" />
<write in="downs.height" file="exact-2.r32" /><write in="downs" file="exact-3.r32" /></graph>

<graph version="1">
  <spectral id="coast" wavelength="6000" amplitude="400" exponent="3.9" offset="60" />
  <preview in="coast" file="example.png" width="96" />
<write in="coast.height" file="exact-2.r32" /><write in="coast" file="exact-3.r32" /></graph>

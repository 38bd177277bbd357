<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="500" />
  <shape id="east" type="ramp" radius="500" />
  <sharpen id="crags" in="hills" radius="250" amount="1.5" mask="east" />
  <preview in="crags" file="example.png" width="96" />
<write in="crags.height" file="exact-4.r32" /><write in="crags" file="exact-5.r32" /></graph>

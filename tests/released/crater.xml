<graph version="1">
  <perlin id="plain" wavelength="3000" amplitude="40" />
  <crater id="impact" in="plain" radius="1800" floor="0.4" peak="180" terraces="3" />
  <preview in="impact" palette="moon" file="example.png" width="96" />
<write in="impact.height" file="exact-3.r32" /><write in="impact" file="exact-4.r32" /></graph>

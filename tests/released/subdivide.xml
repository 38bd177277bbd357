<graph version="1">
  <subdivide id="moor" wavelength="2048" amplitude="400" offset="150" />
  <preview in="moor" file="example.png" width="96" />
<write in="moor.height" file="exact-2.r32" /><write in="moor" file="exact-3.r32" /></graph>

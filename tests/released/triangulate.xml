<graph version="1">
  <perlin id="hills" />
  <triangulate id="mesh" in="hills" max-error="4" />
  <write in="mesh" file="example.glb" />
  <preview in="hills" file="example.png" width="96" />
<write in="mesh.mesh" file="exact-4.glb" /><write in="hills" file="exact-5.r32" /></graph>

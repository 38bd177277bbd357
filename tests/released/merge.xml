<graph version="1">
  <perlin id="hills" />
  <lakes id="lakes" in="hills" />
  <triangulate id="ground" in="lakes" max-error="4" />
  <merge id="scene" a="ground" b="lakes.water" />
  <write in="scene" file="example.glb" />
  <preview in="lakes" water="lakes.water" file="example.png" width="96" />
<write in="scene.merged" file="exact-6.glb" /><write in="lakes" file="exact-7.r32" /></graph>

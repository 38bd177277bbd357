<graph version="1">
  <perlin id="hills" />
  <weights id="splat" in="hills" />
  <export in="hills" weights="splat" engine="unity" />
  <preview in="hills" weights="splat" file="example.png" width="96" />
<write in="hills" file="exact-4.r32" /></graph>

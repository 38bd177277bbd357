<graph version="1">
  <perlin id="hills" />
  <write in="hills" file="hills.png" />
  <write in="hills" file="tiles/hills_%x_%y.r16" tile="513" />
  <preview in="hills" file="example.png" width="96" />
<write in="hills" file="exact-4.r32" /></graph>

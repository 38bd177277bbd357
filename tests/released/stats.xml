<graph version="1">
  <perlin id="hills" />
  <stats in="hills" file="hills.json" />
  <preview in="hills" file="example.png" width="96" />
<write in="hills" file="exact-3.r32" /></graph>

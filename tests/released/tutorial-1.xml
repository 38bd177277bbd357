<graph version="1">
  <perlin id="hills" /> <preview in="hills" file="tutorial-1.png" width="96" />
<write in="hills" file="exact-2.r32" /></graph>

<graph version="1">
  <read id="ground" file="heights.png" range="0 900" size="8192" />
  <preview in="ground" file="example.png" width="96" />
<write in="ground.height" file="exact-2.r32" /><write in="ground.valid" file="exact-3.r32" /><write in="ground" file="exact-4.r32" /></graph>

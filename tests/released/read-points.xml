<graph version="1">
  <read-points id="impacts" file="points.csv" />
  <crater id="field" at="impacts" radius="600" />
  <preview in="field" palette="moon" file="example.png" width="96" />
<write in="impacts.points" file="exact-3.csv" /><write in="field" file="exact-4.r32" /></graph>

<graph version="1">
  <scatter id="impacts" count="400" sizes="0.5 10" />
  <crater id="field" at="impacts" mode="replace" wear="0.7" />
  <preview in="field" palette="moon" file="example.png" width="96" />
<write in="impacts.points" file="exact-3.csv" /><write in="field" file="exact-4.r32" /></graph>

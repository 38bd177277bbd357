<graph version="1">
  <shape id="dome" type="island" base="-150" height="500" />
  <voronoi id="land" in="dome" cell="450" />
  <river id="rivers" in="land" cells="land.cells" count="8" width="110" />
  <preview in="land" paths="rivers" file="example.png" width="96" />
<write in="rivers.paths" file="exact-4.csv" /><write in="land" file="exact-5.r32" /></graph>

<graph version="1">
  <shape id="dome" type="island" base="-150" height="500" />
  <voronoi id="land" in="dome" cell="800" />
  <river id="routes" in="land" cells="land.cells" count="5" width="110" />
  <bezier-smooth id="rivers" in="routes" ground="land" />
  <waterfalls id="falls" in="rivers" min-drop="20" />
  <preview in="land" paths="rivers" file="example.png" width="96">
    <overlay in="falls" color="#fff" width="24" />
  </preview>
<write in="falls.points" file="exact-6.csv" /><write in="land" file="exact-7.r32" /></graph>

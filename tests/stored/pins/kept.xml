<graph version="2">
  <!-- Its pins are files of version 1, which every release must open. Never pin it again. -->
  <world size="64" samples="5"/>
  <expr id="ramp" formula="x + 2 * y" pinned="kept.ramp.pin"/>
  <path id="line" points="1 2 50 60" z="7 8" width="3" pinned="kept.line.pin"/>
  <place id="places" points="10 20 30 40" pinned="kept.places.pin"/>
  <triangulate id="slope" in="ramp" max-error="1" pinned="kept.slope.pin"/>
  <weights id="cover" in="ramp" pinned="kept.cover.pin"><layer name="low"/><layer name="high" height="90"/></weights>
  <voronoi id="plots" in="ramp" cell="40" pinned="kept.plots.pin"/>
  <write in="ramp" file="ramp.r32"/>
  <write in="line" file="line.csv"/>
  <write in="places" file="places.csv"/>
  <write in="slope" file="slope.obj"/>
  <write in="cover" file="cover.png"/>
  <write in="plots.cells" file="cells.svg"/>
</graph>

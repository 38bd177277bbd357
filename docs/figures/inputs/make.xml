<graph version="2" doc="Writes the files that the examples of read, read-points and read-paths take.">
  <world samples="257"/>
  <perlin id="hills" amplitude="500"/>
  <scatter id="places" in="hills" count="12"/>
  <path id="road" in="hills" points="600 1200  3000 2600  4200 5400  7600 6900" width="80"/>
  <write in="hills" file="heights.png"/>
  <write in="places" file="points.csv"/>
  <write in="road" file="paths.csv"/>
</graph>

<graph version="2" doc="A coarse erosion under a finer world, with a node at which the test can hold the shards.">
  <param name="name" type="string"/>
  <world samples="513"/>
  <perlin id="hills" samples="129"/>
  <erode id="worn" in="hills"/>
  <resample id="fine" in="worn"/>
  <faulty.waiting id="held" in="fine"/>
  <combine id="land" a="fine" b="held"/>
  <write in="land" file="{name} %x_%y.png" tile="129" range="-2000 2000"/>
  <stats in="worn" file="worn.json"/>
</graph>

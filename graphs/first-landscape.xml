<graph version="2" doc="A first graph: a world, a landscape to fill it, and a picture.">
  <world size="8192" samples="1537" seed="1"/>
  <use id="land" graph="landscape-alps.xml"/>
  <preview in="land" colors="land.color" view="oblique" file="first-landscape.png"/>
</graph>

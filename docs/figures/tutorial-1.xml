<graph version="2">
  <world size="10240" samples="1025" sea-level="0"/>
  <use id="isle" graph="world.xml" scale="10000"/>
  <preview in="isle" colors="isle.color" water="isle.water" file="tutorial-1.png"/>
</graph>

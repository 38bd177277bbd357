<graph version="2">
  <world size="16000" samples="801" sea-level="0" seed="1"/>
  <use id="isle" graph="world.xml" scale="16000"/>
  <preview in="isle" colors="isle.color" water="isle.water" width="800" sun-height="40" file="world-island.png"/>
</graph>

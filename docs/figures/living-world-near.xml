<graph version="2">
  <world size="20000" samples="1001" origin="-1000 23000" margin="auto" sea-level="0" seed="1"/>
  <use id="earth" graph="world.xml"/>
  <preview in="earth" colors="earth.color" water="earth.water" sun-height="40" file="living-world-near.png"/>
</graph>

<graph version="2">
  <world size="20000" samples="1001" origin="-1000 23000" margin="auto" sea-level="0" seed="1"/>
  <use id="earth" graph="world.xml"/>
  <preview in="earth" colors="earth.color" water="earth.water" view="eye" eye="10800 27500" eye-height="12" focus="3500 34000" sun="130"
           grain="0.6" width="1280" file="living-world-eye.png"/>
</graph>

<graph version="2">
  <world size="9216" samples="2305" origin="1024 27648" margin="auto" sea-level="0" seed="1"/>
  <use id="earth" graph="world.xml"/>
  <preview in="earth" colors="earth.color" water="earth.water" points="earth.plants" view="eye" eye="8300 29900" eye-height="40"
           focus="4200 34600" sun="110" grain="0.6" width="1280" file="living-world-eye.png"/>
</graph>

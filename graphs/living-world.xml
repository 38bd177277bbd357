<graph version="2" doc="One endless world, from as far or as near as you like.">
  <param name="width" default="1024000" min="100" unit="m" doc="Of the part that is shown."/>
  <param name="x" default="0" unit="m" doc="Its middle, going east."/>
  <param name="y" default="0" unit="m" doc="Its middle, going south."/>
  <world size="{width}" samples="1001" origin="{x - width / 2} {y - width / 2}" margin="auto" sea-level="0" seed="1"/>

  <use id="earth" graph="world.xml"/>
  <preview in="earth" colors="earth.color" water="earth.water" exaggeration="{max(sqrt(width / 100000), 1)}" sun-height="40"
           file="living-world.png"/>
</graph>

<graph version="2">
  <perlin id="hills"/> <preview in="hills" file="tutorial-1.png"/>
</graph>

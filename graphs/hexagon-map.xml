<!-- A generated strategy map: a mesh to draw, and a table of tiles for the game's rules. -->
<graph version="2">
  <param name="columns" type="int" default="26" min="1" doc="Hexagons in a row."/>
  <param name="rows" type="int" default="19" min="1" doc="Rows of hexagons."/>
  <param name="water" type="float" default="0.32" min="0" max="1" doc="The share of water."/>
  <world samples="1281" seed="1" sea-level="0"/>

  <hexridge id="map" columns="{columns}" rows="{rows}" clip="true">
    <!-- A water tile is the bed under the sea, so sand gives it a beach. -->
    <type name="water" share="{water}" color="#d8c99b"/>
  </hexridge>

  <write in="map.mesh" file="hexagon-map.glb"/>
  <write in="map.tiles" file="hexagon-map.csv"/>
  <preview in="map" weights="map.types" paths="map.grid" file="hexagon-map.png"/>
</graph>

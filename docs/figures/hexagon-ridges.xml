<graph version="2">
  <world samples="901" seed="1"/>
  <hexridge id="map" map="PPMMPPWP PMMMPWWP PMPMHPWW PPHHPMPW" roughness="0" clip="true"/>
  <preview in="map" weights="map.types" paths="map.grid" scale-bar="false" file="hexagon-ridges.png">
    <overlay in="map.ridges" color="#c0392b" width="3"/>
  </preview>
</graph>

<!-- An island laid by hand, with two types of its own. Each word of the map is a row. -->
<graph version="2">
  <param name="divisions" type="int" default="12" min="1" doc="Mesh edges along a hexagon's side."/>
  <world samples="1201" seed="2" sea-level="0"/>

  <hexridge id="map" divisions="{divisions}" curvature="1.2" plain-level="5" clip="true"
            map="WWWWWWWWWWWW
                 WWPFFHMMHWWW
                 WPFFHMMHMPWW
                 WPFHMHPPHMPW
                 WWPFMPWWPHPW
                 WPPHPPWPPPWW
                 WPDDPFPPWWHW
                 WWDPPWWWWMWW
                 WWWWWWWWWWWW">
    <type name="water" color="#d8c99b"/>
    <type name="forest" letter="F" profile="hill" level="14" color="#3d6b35"/>
    <type name="mesa" letter="D" profile="plain" level="26" color="#b8905f"/>
  </hexridge>

  <write in="map.mesh" file="hexagon-custom.glb"/>
  <preview in="map" weights="map.types" paths="map.grid"
           view="oblique" heading="12" tilt="40" file="hexagon-custom.png"/>
</graph>

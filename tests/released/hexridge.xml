<graph version="1">
  <hexridge id="map" columns="16" rows="12" clip="true" />
  <preview in="map" weights="map.types" paths="map.grid" file="example.png" width="96" />
<write in="map.height" file="exact-2.r32" /><write in="map.mesh" file="exact-3.glb" /><write in="map.ridges" file="exact-4.csv" /><write in="map.types" file="exact-5-%n.r32" /><write in="map.tiles" file="exact-6.csv" /><write in="map.grid" file="exact-7.csv" /><write in="map" file="exact-8.r32" /></graph>

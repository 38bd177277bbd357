<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <select id="shade" in="hills" height="100" facing="0" facing-spread="130" />
  <weights id="splat" in="hills">
    <layer name="grass" />
    <layer name="snow" mask="shade" />
  </weights>
  <preview in="hills" weights="splat" file="example.png" width="96" />
<write in="shade.mask" file="exact-4.r32" /><write in="hills" file="exact-5.r32" /></graph>

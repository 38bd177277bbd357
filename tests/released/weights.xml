<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <weights id="splat" in="hills">
    <layer name="grass" />
    <layer name="forest" height="40 250" slope="0 25" />
    <layer name="snow" height="380" />
    <layer name="rock" slope="35" />
  </weights>
  <preview in="hills" weights="splat" file="example.png" width="96" />
<write in="splat.layers" file="exact-3-%n.r32" /><write in="hills" file="exact-4.r32" /></graph>

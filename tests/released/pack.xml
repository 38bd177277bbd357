<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="500" />
  <perlin id="woods" wavelength="900" amplitude="8" seed="1" />
  <pack id="splat" normalize="true">
    <layer name="grass" in="0.2" />
    <layer name="forest" in="woods" />
  </pack>
  <preview in="hills" weights="splat" file="example.png" width="96" />
<write in="splat.layers" file="exact-4-%n.r32" /><write in="hills" file="exact-5.r32" /></graph>

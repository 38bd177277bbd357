<graph version="1">
  <perlin id="hills" wavelength="3000" amplitude="700" />
  <weights id="splat" in="hills" />
  <channel id="rocky" in="splat" name="rock" />
  <preview in="hills" palette="gray" file="example.png" width="96">
    <overlay in="rocky" color="#c0502c" />
  </preview>
<write in="rocky.mask" file="exact-4.r32" /><write in="hills" file="exact-5.r32" /></graph>

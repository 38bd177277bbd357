<graph version="1">
  <perlin id="hills" wavelength="4000" amplitude="300" offset="400" />
  <path id="line" points="500 7000 3500 6500 2500 3000 6000 4000 7500 800" />
  <bezier-smooth id="curve" in="line" ground="hills" />
  <preview in="hills" file="example.png" width="96">
    <overlay in="line" color="#fff" width="5" />
    <overlay in="curve" color="#c0302c" width="9" />
  </preview>
<write in="curve.paths" file="exact-4.csv" /><write in="hills" file="exact-5.r32" /></graph>

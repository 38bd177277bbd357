<graph version="1">
  <perlin id="hills" wavelength="6000" amplitude="400" offset="400" octaves="4" />
  <path id="line" points="300 1500 3000 2000 3500 5500 6000 4500 7900 7000" downhill="true" />
  <bezier-smooth id="course" in="line" ground="hills" />
  <carve id="bed" in="hills" paths="course" width="160" depth="30" bank="400" />
  <preview in="bed" water="bed.wet" file="example.png" width="96" />
<write in="bed.height" file="exact-5.r32" /><write in="bed.water" file="exact-6.glb" /><write in="bed.wet" file="exact-7.r32" /><write in="bed" file="exact-8.r32" /></graph>

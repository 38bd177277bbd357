<graph version="1">
  <perlin id="hills" wavelength="2500" amplitude="200" octaves="6" />
  <lakes id="lakes" in="hills" min-area="20000" sea-level="-150" />
  <preview in="lakes" water="lakes.water" sea-level="-150" file="example.png" width="96" />
<write in="lakes.height" file="exact-3.r32" /><write in="lakes.water" file="exact-4.glb" /><write in="lakes.depth" file="exact-5.r32" /><write in="lakes.wet" file="exact-6.r32" /><write in="lakes.surface" file="exact-7.r32" /><write in="lakes" file="exact-8.r32" /></graph>

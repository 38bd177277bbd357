<!-- The pictures of docs/brushes.md. -->
<graph version="2">
  <world size="3072" samples="769"/>
  <perlin id="hills" wavelength="3000" amplitude="300" offset="400"/>
  <erode id="land" in="hills"/>
  <brush id="edits" in="land">
    <stroke mode="smooth" radius="750" points="1300 1500 2000 1900"/>
    <stroke radius="650" height="170" strength="1 0.6" points="1300 1500 2000 1900"/>
    <stroke mode="flatten" radius="170" points="2400 700 2550 800"/>
  </brush>
  <use id="worn" graph="wear-in.xml" in="edits" before="land" touched="edits.touched"/>
  <preview in="edits" sun-height="45" width="769" file="brush-painted.png"/>
  <preview in="worn" sun-height="45" width="769" file="brush-worn.png"/>
</graph>

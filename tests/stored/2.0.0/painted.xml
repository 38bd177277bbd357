<graph version="2" doc="Strokes as the editor saves them, on a sub-graph that keeps its seeds.">
  <world size="2048" samples="129" sea-level="20"/>
  <perlin id="hills" wavelength="900" amplitude="120" offset="100"/>
  <use id="island" graph="island-mask.xml" in="hills" seed="inherit"/>
  <brush id="patch" as="mask">
    <stroke radius="300" points="600 600 1400 700"/>
    <stroke mode="erase" radius="100" softness="0.3" points="1000 650"/>
  </brush>
  <brush id="land" in="island.height">
    <stroke radius="300" height="90" strength="0.4 1 0.7" points="400 800 1000 500 1600 700"/>
    <stroke mode="lower" radius="120" height="40" points="1200 300 1100 900"/>
    <stroke mode="set" radius="200" z="75" points="600 1400"/>
    <stroke mode="flatten" radius="150" points="1400 1400 1500 1300"/>
    <stroke mode="smooth" radius="200" wavelength="80" points="1000 1000"/>
    <stroke mode="roughen" radius="200" height="8" points="1000 1500"/>
  </brush>
  <blur id="soft" in="land" radius="40" mask="patch" if="{not world.endless}"/>
  <write in="soft" file="height.r16"/>
</graph>

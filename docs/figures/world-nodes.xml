<graph version="2">
  <world size="2048000" samples="801" origin="-1024000 -1024000" sea-level="0" seed="2"/>
  <plates id="land"/>
  <preview in="land" palette="atlas" exaggeration="8" file="world-plates.png"><overlay in="land.borders" color="#b0302080"/></preview>

  <climate id="air" in="land" degree="1e6"/>
  <colorize id="wet" in="air.rain">
    <stop at="0.1" color="#a8642c"/>
    <stop at="0.6" color="#e8dca0"/>
    <stop at="1.2" color="#6fb070"/>
    <stop at="3" color="#183c90"/>
  </colorize>
  <preview in="land" colors="wet" exaggeration="3" file="world-rain.png"/>

  <perlin id="hills" size="8000" samples="641" origin="0 0" wavelength="4000" amplitude="400" offset="600"/>
  <erode id="worn" in="hills"/>
  <biomes id="life" temperature="6" rain="0.45" ground="worn" flow="worn.flow"/>
  <preview in="worn" weights="life" sea="false" sun-height="55" width="800" file="world-biomes.png"/>
</graph>

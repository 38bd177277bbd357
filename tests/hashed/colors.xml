<graph version="2" doc="Children and inputs of the coloring nodes that no example has.">
  <perlin id="hills" wavelength="3000" amplitude="900" offset="700"/>
  <climate id="air" in="hills" latitude="42" lapse="12"/>
  <biomes id="life" temperature="air.temperature" rain="air.rain" ground="hills">
    <biome name="ash" color="#55504c"/>
    <biome name="fell" moisture="0.7"/>
    <biome name="fungus" temperature="12 30" rain="1.5" color="#8a5a9c"/>
  </biomes>
  <occlusion id="sky" in="hills" radius="1500"/>
  <snow id="winter" in="hills" amount="sky"/>
  <colorize id="tints" in="life" ground="winter">
    <layer name="fell" material="scrub"/>
    <paint in="sky" mode="multiply"/>
    <paint color="#9a8a70c0" mask="sky"/>
  </colorize>
  <preview in="winter" colors="tints" file="map.png"/>
  <write in="tints" file="tints-%n.r32"/>
</graph>

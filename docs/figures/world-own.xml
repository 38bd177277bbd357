<graph version="2">
  <world size="40000" samples="641" sea-level="0" seed="1"/>
  <path id="shore" points="5000 4000 30000 3000 37000 18000 31000 36000 12000 35000 19000 24000 4000 17000" closed="true" width="0" z="150"/>
  <sculpt id="coast" in="-120" paths="shore" falloff="3500"/>
  <path id="crest" points="13000 9000 25000 14000 27000 29000" z="1500 2300 1300" width="0"/>
  <sculpt id="sketch" in="coast" paths="crest" mode="raise" falloff="8000" sharpness="0.7"/>
  <warp id="ragged" in="sketch" wavelength="6000" distance="1800" octaves="6"/>
  <use id="land" graph="world.xml" in="ragged" scale="40000" latitude="44"/>
  <preview in="land" colors="land.color" water="land.water" width="800" sun-height="40" file="world-own.png"/>
</graph>

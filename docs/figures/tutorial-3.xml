<graph version="2">
  <world size="10240" samples="1025" sea-level="0"/>
  <brush id="sketch" in="-60">
    <stroke radius="3300" height="160" points="3200 7000 3900 4100 7000 3300"/>
    <stroke radius="1700" height="600" strength="0.5 1 0.7" points="3000 6500 3700 3800 6800 3000"/>
    <stroke radius="1500" height="170" points="7400 4200 8200 6700"/>
  </brush>
  <warp id="ragged" in="sketch" wavelength="2500" distance="600" octaves="6"/>
  <use id="isle" graph="world.xml" in="ragged" scale="10000" latitude="40"/>
  <preview in="isle" colors="isle.color" water="isle.water" file="tutorial-3.png"/>
</graph>

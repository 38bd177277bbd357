<!-- One hillside of a coarse erosion, before and after weather; and strata on the same land. -->
<graph version="2">
  <world size="900" samples="901" origin="1500 1350" seed="1"/>
  <perlin id="masses" wavelength="2500" amplitude="750" offset="900" octaves="4" size="4096" origin="0 0" samples="257"/>
  <erode id="coarse" in="masses" feature-size="1200"/>
  <resample id="plain" in="coarse"/>
  <preview in="plain" palette="gray" sun-height="45" shadows="0" file="ground-before.png"/>

  <weather id="soil" in="plain" soil="1"/>
  <preview in="soil" palette="gray" sun-height="45" shadows="0" file="ground-soil.png"/>

  <weather id="rock" in="plain" soil="0"/>
  <preview in="rock" palette="gray" sun-height="45" shadows="0" file="ground-rock.png"/>

  <weather id="mixed" in="plain"/>
  <weights id="cover" in="mixed">
    <layer name="grass" color="#7b8660"/>
    <layer name="scree" mask="mixed.scree"/>
    <layer name="rock" color="#8a847c" mask="mixed.rock"/>
  </weights>
  <colorize id="color" in="cover" ground="mixed"/>
  <preview in="mixed" colors="color" sun-height="45" shadows="0" file="ground-default.png"/>

  <resample id="wide" in="coarse" samples="1025"/>
  <strata id="level" in="wide" thickness="150" dip="0"/>
  <weights id="level-cover" in="level">
    <layer name="desert"/> <layer name="scree" mask="level.talus"/> <layer name="sandstone" mask="level.hardness"/>
  </weights>
  <colorize id="level-beds" in="level-cover" ground="level" beds="level.beds" dip="0"/>
  <preview in="level" colors="level-beds" palette="desert" view="oblique" zoom="2.2" width="800" file="strata-level.png"/>
  <strata id="tilted" in="wide" thickness="220" dip="25" folds="250"/>
  <weights id="tilted-cover" in="tilted">
    <layer name="desert"/> <layer name="scree" mask="tilted.talus"/> <layer name="sandstone" mask="tilted.hardness"/>
  </weights>
  <colorize id="tilted-beds" in="tilted-cover" ground="tilted" beds="tilted.beds" dip="25"/>
  <preview in="tilted" colors="tilted-beds" palette="desert" view="oblique" zoom="2.2" width="800" file="strata-tilted.png"/>
</graph>

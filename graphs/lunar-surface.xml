<!-- Lunar highlands in four ages: worn basins, a rain of impacts, one terraced crater, and the few hits since. -->
<graph version="2">
  <param name="impacts" type="int" default="8000" min="0" doc="How many small craters."/>
  <world size="60000" samples="1281 801" seed="3"/>

  <perlin id="highlands" wavelength="22000" amplitude="700" octaves="8"/>
  <use id="pitted" graph="lib/crater-field.xml" in="highlands" largest="6500" basins="14" count="{impacts}" smallest="90" wear="1"/>

  <crater id="fresh" in="pitted" x="37000" y="17000" radius="9500" depth="1400" rim="650"
          floor="0.5" peak="1300" terraces="3" roughness="0.7" mode="replace"/>

  <scatter id="recent" count="500" sizes="1 8"/>
  <crater id="moon" in="fresh" at="recent" radius="70" wear="0.5"/>

  <write in="moon" file="lunar-surface-height.png"/>
  <preview in="moon" palette="moon" sun="280" sun-height="27" file="lunar-surface.png"/>
</graph>

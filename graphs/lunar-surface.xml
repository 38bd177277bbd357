<!-- Lunar highlands in four ages: worn basins, a rain of impacts, one terraced crater, and the few hits since. -->
<graph version="1">
  <param name="impacts" type="int" default="8000" min="0" doc="How many small craters."/>
  <world size="60000" samples="1281 801" seed="3"/>

  <perlin id="highlands" wavelength="22000" amplitude="700" octaves="8"/>

  <!-- The overhang lets craters reach in from beyond the map. -->
  <scatter id="ancient" count="70" sizes="1 5" exponent="1.5" overhang="6000"/>
  <crater id="basins" in="highlands" at="ancient" radius="1500" floor="0.45" mode="replace" wear="0.8"/>

  <scatter id="later" count="{impacts}" sizes="1 24" exponent="1.7" overhang="2000"/>
  <crater id="pitted" in="basins" at="later" radius="80" mode="replace" wear="1"/>

  <crater id="fresh" in="pitted" x="37000" y="17000" radius="9500" depth="1400" rim="650"
          floor="0.5" peak="1300" terraces="3" roughness="0.7" mode="replace"/>

  <scatter id="recent" count="500" sizes="1 8"/>
  <crater id="moon" in="fresh" at="recent" radius="70" wear="0.5"/>

  <write in="moon" file="lunar-surface-height.png"/>
  <preview in="moon" palette="moon" sun="280" sun-height="27" file="lunar-surface.png"/>
</graph>

<!-- Lunar highlands in three ages: old worn basins, one fresh terraced crater, and a rain of small impacts. -->
<graph version="1">
  <param name="impacts" type="int" default="12000" min="0" doc="How many small craters."/>
  <world size="60000" samples="1601 1001" seed="3"/>

  <perlin id="highlands" wavelength="22000" amplitude="700" octaves="8"/>

  <!-- The overhang lets craters reach in from beyond the map. -->
  <scatter id="ancient" count="70" sizes="1 5" exponent="1.5" overhang="6000"/>
  <crater id="basins" in="highlands" at="ancient" radius="1500" floor="0.45" mode="replace" wear="0.8"/>

  <crater id="fresh" in="basins" x="37000" y="17000" radius="9500" depth="1500" rim="650"
          floor="0.5" peak="1100" terraces="3" roughness="0.7" mode="replace"/>

  <scatter id="recent" count="{impacts}" sizes="1 22" exponent="1.8" overhang="2000"/>
  <crater id="moon" in="fresh" at="recent" radius="70" mode="replace" wear="0.9"/>

  <write in="moon" file="lunar-surface-height.png"/>
  <preview in="moon" palette="moon" sun="280" sun-height="22" file="lunar-surface.png"/>
</graph>

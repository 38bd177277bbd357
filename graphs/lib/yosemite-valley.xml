<!-- From the National Elevation Dataset of the U.S. Geological Survey, which is in the public domain. -->
<graph version="2" doc="Real ground to try things on: 3,840 m of Yosemite Valley, at 30 m a sample.">
  <read id="survey" file="yosemite-valley.png" range="1000 5095.9375" spacing="30"/>
  <output name="height" from="survey" doc="The valley's floor and cliffs."/>
</graph>

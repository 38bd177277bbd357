<graph version="2" doc="A banked race track on real ground, as a heightmap, a roadway, a spline and a picture.">
  <param name="banking" default="14" min="0" max="45" unit="degrees" doc="The tilt of the tightest bend."/>
  <param name="width" default="14" min="4" max="30" unit="m" doc="Of the track."/>
  <world size="3840" samples="1921"/>

  <!-- The survey has a sample every 30 m, and gets its rock and scree from weather. -->
  <use id="survey" graph="yosemite-valley.xml"/>
  <weather id="land" in="survey" like="world"/>

  <!-- A road that ends where it starts is a lap. -->
  <route id="lap" in="land" from="1200 1300" via="1750 1400  2000 1620  2500 1600  2950 1950  2650 2100  2200 1850  1700 1800  1300 1600  850 1950  700 1500"
         to="1200 1300" width="{width}" min-radius="60"/>
  <carve id="ground" in="land" paths="lap" mode="grade" banking="{banking}"/>

  <use id="cover" graph="standard-splat.xml" in="ground" forest="0.3" tree_line="2600" snow_line="3500"/>
  <colorize id="color" in="cover" ground="ground"/>

  <write in="ground" file="yosemite-lap-height.png"/>
  <write in="ground.roadway" file="yosemite-lap.glb"/>
  <write in="ground.paths" file="yosemite-lap.csv"/>
  <preview in="ground" colors="color" paths="ground.paths" view="oblique" heading="80" tilt="36" zoom="1.75" focus="1750 1700"
           sun="250" sun-height="48" bedding="0.3" file="yosemite-lap.png"/>
</graph>

<graph version="2" doc="Drowned hills: cliffs and stacks on the headlands, and sand in the bays.">
  <param name="waves" default="250" unit="degrees" doc="Where they come from, clockwise from north."/>
  <param name="retreat" default="110" min="0" unit="m" doc="How far they have cut into the land."/>
  <world size="3072" samples="1537" seed="2" sea-level="0"/>

  <perlin id="hills" wavelength="1300" amplitude="150" gain="0.4"/>
  <expr id="tilted" a="hills" formula="a + 130 * smoothstep(0, 2200, x) - 35 + 0.02 * x - 110 * smoothstep(800, 0, x)"/>

  <!-- The valleys were cut before the sea rose into them. -->
  <erode id="worn" in="tilted" strength="0.5" sea-level="-1000"/>
  <weather id="downs" in="worn" soil="0.8"/>
  <coast id="shore" in="downs" waves-from="{waves}" retreat="{retreat}"/>

  <weights id="cover" in="shore">
    <layer name="grass" color="#76874c"/>
    <layer name="cliff" mask="shore.cliff"/>
    <layer name="platform" color="#57524a" mask="shore.platform"/>
    <layer name="sand" mask="shore.beach"/>
  </weights>
  <colorize id="color" in="cover" ground="shore" damp="downs.channels"/>

  <write in="shore" file="sea-cliffs-height.png"/>
  <preview in="shore" colors="color" view="eye" eye="500 2500" eye-height="110" heading="25" pitch="-8"
           sun="200" sun-height="28" file="sea-cliffs.png"/>
</graph>

<!-- A mountain range: noise gives the masses, rivers carve the ridges, and glaciers widen the high valleys. -->
<graph version="2">
  <param name="relief" type="float" default="2400" min="0" doc="Height of the range, in meters."/>
  <param name="valleys" type="float" default="2048" min="1" doc="Distance between main valleys, in meters."/>
  <param name="snow_line" type="float" default="{0.62 * relief}" doc="Height of lasting snow, in meters."/>
  <world size="16384" samples="1537" seed="1"/>

  <!-- A winding chain of peaks stands on foothills. -->
  <perlin id="foothills" wavelength="4500" amplitude="{relief * 0.2}" offset="{relief * 0.13}" gain="0.45"/>
  <use id="uplift" graph="mountain-range.xml" in="foothills" height="{relief * 0.9}" length="26000" width="15000" angle="25"/>

  <erode id="cut" in="uplift" feature-size="{valleys}" angle="42" sediment="1" drain="0.2" stream-width="30"/>
  <glacier id="range" in="cut" snow-line="{snow_line}" width="0.7" strength="0.85"/>
  <remap id="rivers" in="cut.flow" from="0.55 0.9" to="0 1"/>

  <snow id="snow" in="range" snow-line="{snow_line}" angle="50"/>
  <weights id="cover" in="range">
    <layer name="forest" color="#3c5433"/>
    <layer name="fields" color="#7d9452" slope="0 7" slope-blend="12"/>
    <layer name="pasture" color="#868a58" height="{0.36 * relief}" height-blend="400"/>
    <layer name="scree" color="#958e83" height="{0.5 * relief}" height-blend="400"/>
    <layer name="rock" color="#77726d" slope="45 90" slope-blend="12"/>
    <layer name="snow" color="#f7f9fc" mask="snow.cover"/>
  </weights>
  <colorize id="color" in="cover" ground="range" damp="cut.flow"/>

  <write in="range" file="alpine-range.r16"/>
  <preview in="range" colors="color" water="rivers" sea="false" view="oblique" grain="0.4"
           file="alpine-range.png"/>
</graph>

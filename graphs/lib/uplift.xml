<graph version="2" doc="The masses and trunk valleys of a landscape, for a world of any size or none.">
  <param name="relief" default="900" min="0.01" unit="m" doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="0" unit="m" doc="About the height of the lowest ground."/>
  <param name="basins" default="{if(world.endless, 8000, min(1500 + world.size / 4, 8000))}" min="1" unit="m"
         doc="About the distance between trunk valleys."/>
  <param name="dissection" default="0.5" min="0" max="1" doc="At 0 the relief is in the masses, and at 1 mostly in the valleys."/>
  <param name="folding" default="0" min="0" max="1" doc="How much of the relief is in long, parallel ridges."/>
  <param name="direction" default="200" min="-360" max="360" unit="degrees" doc="The way that the land falls, clockwise from north."/>
  <param name="cell" default="8" min="0.01" unit="m" doc="The finest spacing of the result."/>
  <param name="flank" default="{if(world.endless, 4 * basins, min(1.2 * max(world.size, world.size_y), 4 * basins))}" min="1" unit="m"
         doc="From the low country to the high. A small map is one such flank."/>
  <input name="in" type="heightmap" default="0" doc="Heights to add."/>

  <!-- Two grids that are chosen in meters. The rough one is the same in a preview. -->
  <expr id="level" formula="0"/>
  <resample id="rough" in="level"
            spacing="{if(world.endless, basins / 14, world.size / min(max(ceil(14 * world.size / basins), 16), 2 ^ 22))}"/>
  <resample id="grid" in="level" spacing="{max(world.spacing, if(world.endless, cell, world.size / ceil(world.size / cell)))}"/>

  <!-- Belts of high and low country, which wind and fork where the world has room for several. -->
  <perlin id="winding" like="rough" wavelength="{3 * flank}" octaves="3" gain="0.35" seed="145"
          amplitude="{2.5 * if(world.endless, 1, smoothstep(flank, 2 * flank, max(world.size, world.size_y)))}"/>
  <expr id="ramp" a="winding" as="mask"
        formula="acos(sin(180 * (a + ((x - {world.center_x}) * sin({direction}) - (y - {world.center_y}) * cos({direction})) / {flank}))) / 180"/>

  <!-- Tilted noise drains to the low country, and long erosion gives it trunk valleys. These are not yet the world's heights, so
       its sea is kept out. -->
  <perlin id="masses" like="rough" wavelength="{1.3 * basins}" amplitude="0.8" octaves="4" gain="0.4" seed="141"/>
  <perlin id="sway" like="rough" wavelength="{1.6 * basins}" amplitude="1.3" octaves="2" gain="0.3" seed="144"/>
  <expr id="ridges" a="sway"
        formula="acos(cos(360 * (a + (y * cos({direction + 70}) - x * sin({direction + 70})) / {0.65 * basins}))) / 180"/>
  <expr id="tilted" a="masses" b="ramp" c="ridges"
        formula="{basins / 5} * (1 + a + b * {0.4 + 0.15 * flank / basins} + {0.6 * folding} * c)"/>
  <erode id="trunks" in="tilted" feature-size="{basins}" strength="{1.5 - folding}" sediment="0" hillslope="0" angle="50" sea-level="0"
         seed="142"/>
  <blur id="mean" in="trunks" radius="{0.6 * basins}"/>
  <expr id="deepened" a="trunks" b="mean" formula="a - {0.7 * dissection} * b"/>

  <!-- Each flank is given its relief by the spread of its heights. -->
  <blur id="middle" in="deepened" radius="{flank}"/>
  <expr id="above" a="deepened" b="middle" as="measure" formula="a - b"/>
  <expr id="squared" a="above" as="measure" formula="a * a"/>
  <blur id="variance" in="squared" radius="{flank}"/>
  <expr id="scaled" a="above" b="variance" as="height" formula="{base} + {relief} * (0.5 + 0.8 * a / sqrt(a * a + 9 * b + 1e-9))"/>

  <!-- Noise hides the rough grid. A map's rim is left out, since every valley would end at it. -->
  <resample id="fine" in="scaled" like="grid"/>
  <warp id="bent" in="fine" wavelength="{basins / 4}" distance="{basins / 35}" octaves="2" seed="143"/>
  <transform id="inner" in="bent" scale="1.2" if="{not world.endless}"/>
  <expr id="ground" like="grid" a="inner" b="in" as="height" formula="a + b"/>

  <output name="height" from="ground" doc="The ground before its finer erosion."/>
  <output name="ramp" from="ramp" doc="From 0 in the low country to 1 in the high."/>
</graph>

<graph version="2" doc="The masses and trunk valleys of a landscape, for a world of any size or none.">
  <param name="relief" default="900" min="0.01" unit="m" doc="About how far the highest ground is above the lowest."/>
  <param name="base" default="0" unit="m" doc="About the height of the lowest ground."/>
  <param name="basins" default="{if(world.endless, 8000, min(1500 + world.size / 4, 8000))}" min="1" unit="m"
         doc="About the distance between trunk valleys."/>
  <param name="dissection" default="0.5" min="0" max="1" doc="At 0 the relief is in the masses, and at 1 mostly in the valleys."/>
  <param name="folding" default="0" min="0" max="1" doc="How much of the relief is in long, parallel ridges."/>
  <param name="direction" default="200" min="-360" max="360" unit="degrees" doc="The way that the land falls, clockwise from north."/>
  <param name="cell" default="8" min="0.01" unit="m" doc="The finest spacing of the result."/>
  <param name="flank" min="1" unit="m" doc="From the low country to the high. A small map is one such flank."
         default="{if(world.endless, 4 * basins, min(4 * basins, 1 + abs(world.size * sin(direction)) + abs(world.size_y * cos(direction))))}"/>
  <input name="in" type="heightmap" default="0" doc="Heights to add."/>

  <expr id="level" formula="0"/>
  <resample id="grid" in="level" spacing="{max(world.spacing, if(world.endless, cell, world.size / ceil(world.size / cell)))}"/>

  <!-- Belts of high and low country, which wind and fork where the world has room for several. -->
  <perlin id="winding" like="grid" wavelength="{3 * flank}" octaves="3" gain="0.35" seed="145"
          amplitude="{2.5 * if(world.endless, 1, smoothstep(5 * basins, 10 * basins, max(world.size, world.size_y)))}"/>
  <expr id="belts" a="winding" as="measure"
        formula="(a - 0.5 + (x - {if(world.endless, 0, world.center_x)}) * {sin(direction) / flank}
                          - (y - {if(world.endless, 0, world.center_y)}) * {cos(direction) / flank}) / 2"/>
  <expr id="ramp" a="belts" as="mask" formula="2 * abs(a - round(a))"/>

  <!-- The masses, the creases in which trunk valleys will lie, and the ridges of folded beds. -->
  <perlin id="masses" like="grid" wavelength="{min(1.3 * basins, flank / 1.5)}" amplitude="{0.5 - 0.2 * dissection}" octaves="9" gain="0.53"
          seed="141"/>
  <perlin id="trunks" like="grid" wavelength="{min(1.5 * basins, flank / 1.3)}" amplitude="{0.36 * dissection}" octaves="2" gain="0.4"
          mode="billow" seed="142"/>
  <perlin id="folds" like="grid" wavelength="{0.8 * basins}" amplitude="{0.2 * folding}" octaves="1" mode="ridged" stretch="5"
          direction="{direction % 180 - 20}" seed="144"/>

  <!-- A short flank has few of them, and so needs more of each to reach its relief. The extremes are then eased off. -->
  <expr id="sum" a="masses" b="trunks" c="folds" d="ramp" as="measure"
        formula="(a + b + c + 0.6 * (d - 0.5)) * {1 + 0.6 * smoothstep(2.5 * basins, 0.5 * basins, flank)}"/>
  <expr id="ground" like="grid" a="sum" b="in" as="height" formula="b + {base} + {relief} * (0.5 + a / sqrt(0.7 + 1.5 * a * a))"/>

  <output name="height" type="heightmap" from="ground" doc="The ground before its erosion."/>
  <output name="ramp" type="heightmap" from="ramp" doc="From 0 in the low country to 1 in the high."/>
</graph>

<graph version="2" doc="The masses and trunk valleys of a landscape, on a grid that is coarse enough to erode whole in any world.">
  <param name="relief" default="900" min="0.01" unit="m" doc="From the lowest ground to the highest."/>
  <param name="base" default="0" unit="m" doc="The height of the lowest ground."/>
  <param name="basins" default="{min(1500 + world.size / 4, 8000)}" min="1" unit="m" doc="About the distance between trunk valleys."/>
  <param name="dissection" default="0.5" min="0" max="1" doc="At 0 the relief is in the masses, and at 1 mostly in the valleys."/>
  <param name="folding" default="0" min="0" max="1" doc="How much of the relief is in long, parallel ridges."/>
  <param name="direction" default="200" min="-360" max="360" unit="degrees" doc="The way that the land falls, clockwise from north."/>
  <param name="cell" default="8" min="0.01" unit="m" doc="The finest spacing of the result, which has at most 2049 samples across."/>
  <input name="in" type="heightmap" default="0" doc="Heights to add."/>

  <!-- Two grids over the world. The rough one is the same in a preview. -->
  <expr id="level" formula="0"/>
  <resample id="rough" in="level" samples="{clamp(ceil(14 * world.size / basins), 16, 1024) + 1}"/>
  <resample id="grid" in="level" samples="{min(world.samples, 2049, ceil(world.size / cell) + 1)}"/>

  <!-- Tilted noise drains to one side, and long erosion gives it trunk valleys. These are not yet the world's heights, so its
       sea is kept out. -->
  <perlin id="noise" like="rough" wavelength="{1.3 * basins}" amplitude="1" octaves="4" gain="0.4" seed="141"/>
  <normalize id="masses" in="noise"/>
  <expr id="fall" like="rough" formula="y * cos({direction}) - x * sin({direction})"/>
  <normalize id="ramp" in="fall"/>
  <perlin id="sway" like="rough" wavelength="{1.6 * basins}" amplitude="1.3" octaves="2" gain="0.3" seed="144"/>
  <expr id="ridges" a="sway"
        formula="acos(cos(360 * (a + (y * cos({direction + 70}) - x * sin({direction + 70})) / {0.65 * basins}))) / 180"/>
  <expr id="tilted" a="masses" b="ramp" c="ridges"
        formula="{basins / 5} * (a + b * {0.4 + 0.15 * world.size / basins} + {0.6 * folding} * c)"/>
  <erode id="trunks" in="tilted" feature-size="{basins}" strength="{1.5 - folding}" sediment="0" hillslope="0" angle="50" sea-level="0"
         seed="142"/>
  <blur id="mean" in="trunks" radius="{0.6 * basins}"/>
  <expr id="deepened" a="trunks" b="mean" formula="a - {0.7 * dissection} * b"/>

  <!-- Noise hides the rough grid. The rim is left out, since every valley would end at it. -->
  <resample id="fine" in="deepened" like="grid"/>
  <warp id="bent" in="fine" wavelength="{basins / 4}" distance="{basins / 35}" octaves="2" seed="143"/>
  <transform id="inner" in="bent" scale="1.2"/>
  <normalize id="scaled" in="inner" range="{base} {base + relief}"/>
  <expr id="ground" like="grid" a="scaled" b="in" as="height" formula="a + b"/>

  <output name="height" from="ground" doc="The ground before its finer erosion."/>
  <output name="ramp" from="ramp" doc="From 0 on the low side of the map to 1 on the high side."/>
</graph>

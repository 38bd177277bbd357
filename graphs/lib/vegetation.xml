<graph version="2" doc="Where woods or scrub grow: in patches, and more on damp ground and on slopes that face north.">
  <param name="share" default="0.5" min="0" max="1" doc="About how much of the ground they cover."/>
  <param name="patch_size" default="600" min="1" unit="m" doc="The size of the largest patches."/>
  <param name="tree_line" default="1e6" unit="m" doc="They thin out and end about this high."/>
  <input name="in" type="heightmap" doc="The ground."/>
  <input name="damp" type="heightmap" default="0" doc="A mask of hollows and streams."/>

  <perlin id="patches" like="in" wavelength="{patch_size}" amplitude="1" octaves="8" gain="0.8" seed="161"/>
  <select id="shaded" in="in" facing="0" facing-spread="150" slope="14" slope-blend="28"/>
  <expr id="growth" a="patches" b="shaded" c="damp" d="in" as="mask"
        formula="min(0.5 + 4 * (0.65 * a + 1.1 * b + 0.8 * c - 0.28) + {log((share + 1e-9) / (1 + 1e-9 - share))},
                     ({tree_line} - d) / 30 + 4 * a)"/>

  <output name="mask" type="heightmap" from="growth" doc="1 under woods or scrub."/>
</graph>

<graph version="2" doc="A winding chain of peaks with spurs and gullies. It streams; erode it for true valleys.">
  <param name="x" default="{world.center_x}" unit="m" doc="The center, going east."/>
  <param name="y" default="{world.center_y}" unit="m" doc="The center, going south."/>
  <param name="length" default="{world.size * 1.2}" min="2" unit="m" doc="From end to end."/>
  <param name="width" default="{length * 0.55}" min="1" unit="m" doc="From foot to foot."/>
  <param name="angle" default="-30" min="-360" max="360" unit="degrees" doc="Turns it clockwise from east."/>
  <param name="height" default="{width / 4.5}" min="0" unit="m" doc="About how far the peaks stand above the ground."/>
  <param name="winding" default="0.5" min="0" max="1" doc="0 keeps the crest straight."/>
  <input name="in" type="heightmap" default="0" doc="The ground to stand on."/>

  <!-- A tent along the crest, which tapers to both ends. Noise bends it. -->
  <perlin id="bend" wavelength="{width * 0.8}" amplitude="{winding * 0.8}" octaves="4" seed="111"/>
  <expr id="along" formula="((x - {x}) * cos({angle}) + (y - {y}) * sin({angle})) / {length / 2}"/>
  <expr id="across" a="bend" formula="((y - {y}) * cos({angle}) - (x - {x}) * sin({angle})) / {width / 2} + a"/>
  <expr id="massif" a="along" b="across" as="mask" formula="max(1.02 - hypot(b, 0.02 + a ^ 4), 0) ^ 1.7"/>

  <!-- Spurs run across the crest, and gullies run down the spurs. -->
  <perlin id="spurs" mode="ridged" wavelength="{width * 0.33}" amplitude="0.22" octaves="2" stretch="2.2"
          direction="{angle % 180 + 90}" warp-x="sway" seed="112"/>
  <perlin id="sway" wavelength="{width * 0.25}" amplitude="{width * 0.06}" octaves="4" seed="113"/>
  <perlin id="crags" wavelength="{width * 0.35}" amplitude="0.35" octaves="8" gain="0.45" seed="114"/>
  <expr id="bare" a="massif" b="spurs" c="crags" formula="{height} * a * (0.85 + (b + c) * (2 - 1.4 * a))"/>
  <gullies id="worn" in="bare" wavelength="{width / 14}" octaves="5" strength="0.7" seed="115"/>
  <combine id="range" a="in" b="worn"/>

  <output name="height" type="heightmap" from="range" doc="The ground with the range on it."/>
  <output name="mask" type="heightmap" from="massif" doc="1 along the crest, fading to 0 at the foot."/>
</graph>

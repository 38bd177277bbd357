<graph version="2" doc="An island's outline with bays and capes, and any ground sunk into the sea around it.">
  <param name="x" default="{world.center_x}" unit="m" doc="The center, going east."/>
  <param name="y" default="{world.center_y}" unit="m" doc="The center, going south."/>
  <param name="radius" default="{min(world.size, world.size_y) / 2}" min="1" unit="m" doc="All is open sea from here outward."/>
  <param name="aspect" default="1" min="0.05" max="1" doc="Its width as a share of its length."/>
  <param name="angle" default="0" min="-360" max="360" unit="degrees" doc="Turns its length clockwise from east."/>
  <param name="raggedness" default="0.6" min="0" max="1" doc="0 is an ellipse; 1 breaks it up into islets."/>
  <param name="depth" default="150" min="0" unit="m" doc="Of the open sea."/>
  <param name="sea_level" default="{world.sea_level}" unit="m" doc="The height of its surface."/>
  <input name="in" type="heightmap" default="{sea_level + 400}" doc="The ground inland. It should lie mostly above the sea."/>

  <shape id="dome" type="dome" x="{x}" y="{y}" radius="{radius}" aspect="{aspect}" angle="{angle}"/>
  <perlin id="bays" wavelength="{radius * sqrt(aspect) * 0.6}" amplitude="{raggedness * 2.6}" octaves="8" seed="101"/>

  <!-- The noise fades with the dome, so that it moves the coast but never takes it past the radius. -->
  <expr id="land" a="dome" b="bays" as="mask" formula="smoothstep(0, 1.05, a ^ 1.5 + b * a * (1.5 - 1.2 * a))"/>
  <combine id="island" a="{sea_level - depth}" b="in" op="mix" amount="land"/>

  <output name="mask" from="land" doc="1 inland, fading to 0 in the open sea."/>
  <output name="height" from="island" doc="The ground, sinking to the sea floor as the mask fades."/>
</graph>

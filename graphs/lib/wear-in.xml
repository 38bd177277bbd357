<graph version="2" doc="Wears strokes into eroded ground, so that they have the valleys and the grain of their surroundings. It changes only what they touched.">
  <param name="feature_size" default="{if(world.endless, 2048, min(2048, max(world.size, world.size_y) / 4))}" min="1" unit="m" doc="That of the erode which made the ground."/>
  <param name="hillslope" default="30" min="0" unit="m" doc="Likewise: from a crest to the nearest channel."/>
  <param name="angle" default="39" min="1" max="89" unit="degrees" doc="Likewise: the slope above which rock slides."/>
  <param name="strength" default="0.7" min="0" max="10" doc="How hard the streams cut."/>
  <param name="quick" type="bool" default="{world.endless}" doc="Cuts gullies in place of valleys. They route no water, and so need only the ground nearby."/>
  <input name="in" type="heightmap" doc="The painted ground."/>
  <input name="before" type="heightmap" doc="The ground that the brush was given."/>
  <input name="touched" type="heightmap" doc="The brush's output of that name, or another mask of an edit."/>

  <!-- Level pads, dug hollows, and strokes that are too narrow for valleys stay as they were painted. -->
  <select id="sloping" in="in" slope="0.2" slope-blend="0"/>
  <blur id="slopes_near" in="sloping" radius="{max(2 * hillslope, 2 * world.spacing)}"/>
  <expr id="taken" a="before" b="in" as="measure" formula="a - b"/>
  <blur id="dug" in="taken" radius="{feature_size / 4}"/>
  <blur id="around" in="in" radius="{feature_size / 2}"/>
  <expr id="hollow" a="dug" b="around" c="in" as="mask" formula="smoothstep(8, 24, min(a, b - c))"/>
  <blur id="hollow_near" in="hollow" radius="{4 * hillslope}"/>
  <expr id="reached" a="touched" as="mask" formula="smoothstep(0, 0.25, a)"/>
  <blur id="broad" in="reached" radius="{5 * hillslope}"/>
  <expr id="free" a="reached" b="slopes_near" c="hollow_near" d="broad" as="mask"
        formula="a * smoothstep(0.6, 0.95, b) * smoothstep(0.8, 0, c) * smoothstep(0.3, 0.7, d)"/>

  <!-- All else is held while the valleys form, so they join those around. -->
  <expr id="held" a="free" as="mask" formula="1 - a"/>
  <erode id="valleys" in="in" keep="held" feature-size="{feature_size}" hillslope="{hillslope}" angle="{angle}" strength="{strength}"
         sediment="0" drain="0" if="{not quick}"/>
  <blur id="mass" in="in" radius="{feature_size / 8}"/>
  <gullies id="gullied" in="mass" wavelength="{feature_size / 3}" strength="{strength}" gain="0.4" min-slope="3"/>
  <expr id="cut" a="valleys" b="gullied" c="mass" formula="b + 0.7 * (a - c)" if="{quick}"/>

  <!-- A stream that a stroke has dammed cuts no slot, and the large shapes get back the height that they lost. -->
  <expr id="cutting" a="cut" b="in" as="measure" formula="a - b"/>
  <blur id="cutting_near" in="cutting" radius="{2 * hillslope}"/>
  <expr id="change" a="cutting" b="cutting_near" as="measure" formula="max(a, b - {hillslope / 3})"/>
  <blur id="lost" in="change" radius="{feature_size / 4}"/>
  <expr id="settling" a="lost" b="touched" as="measure" formula="a * smoothstep(0.1, 1, b)"/>

  <!-- Rills and crags are too fine for erode. The old ground's make up what the new lacks. -->
  <blur id="old_soft" in="before" radius="{max(4, 1.2 * world.spacing)}"/>
  <blur id="new_soft" in="cut" radius="{max(4, 1.2 * world.spacing)}"/>
  <expr id="old_rough" a="before" b="old_soft" as="measure" formula="abs(a - b)"/>
  <expr id="new_rough" a="cut" b="new_soft" as="measure" formula="abs(a - b)"/>
  <blur id="had" in="old_rough" radius="150"/>
  <blur id="has" in="new_rough" radius="150"/>
  <blur id="bare" in="before" radius="16"/>
  <expr id="grain" a="before" b="bare" c="had" d="has" as="measure" formula="1.3 * (a - b) * smoothstep(1.4, 0.6, d / (c + 1e-6))"/>

  <expr id="worn" a="in" b="change" c="settling" d="grain" formula="a + b - c + d" mask="free"/>

  <output name="height" from="worn" doc="The ground with its strokes worn in."/>
</graph>

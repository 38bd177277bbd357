<!-- The view from eye level in docs/previews.md. -->
<graph version="2">
  <world size="1024" samples="1025" seed="3"/>
  <perlin id="ground" wavelength="500" amplitude="40" offset="8" gain="0.42"/>
  <path id="line" in="ground" points="470 500 497 620 500 690 440 720" width="3"/>
  <bezier-smooth id="track" in="line"/>
  <select id="dry" in="ground" height="2 900" height-blend="1"/>
  <expr id="wood" a="dry" as="mask" formula="a * smoothstep(520, 570, x)"/>
  <expr id="meadow" a="dry" as="mask" formula="0.12 * a"/>
  <scatter id="props" in="ground" spacing="7" avoid="track" clearance="2">
    <kind name="pine" share="3" sizes="0.7 1.3" density="wood"/>
    <kind name="oak" share="0.3" sizes="0.7 1.2" density="meadow"/>
    <kind name="bush" density="meadow"/>
    <kind name="rock" sizes="0.4 2" density="meadow"/>
  </scatter>
  <place id="house" points="470 700"/>
  <preview in="ground" paths="track" points="props" view="eye" eye="488 590" heading="168" pitch="-3" width="1200" file="eye-level.png">
    <overlay in="house" kind="house"/>
  </preview>
</graph>

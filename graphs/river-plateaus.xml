<!-- An island of plateaus. Its rivers wind across them, fall over the cliffs, pass through lakes
     and reach the sea. -->
<graph version="2">
  <param name="height" type="float" default="330" min="50" doc="Height of the island, in meters."/>
  <param name="cell" type="float" default="330" min="100" doc="Size of a plateau, in meters."/>
  <param name="rivers" type="int" default="9" min="0" doc="How many rivers to find."/>
  <world size="6144" samples="1025" seed="14" sea-level="0"/>

  <!-- Each cell takes the height of a smooth island at its site. -->
  <shape id="dome" type="island" radius="3300" falloff="0.9" base="-110" height="{height}"/>
  <perlin id="hills" wavelength="1500" amplitude="{height * 0.5}" octaves="2" gain="0.9"/>
  <expr id="island" a="dome" b="hills" formula="a + b * min((a + 130) / 200, 1)"/>
  <voronoi id="plateaus" in="island" cell="{cell}" jitter="0.9" blend="48" levels="15"
           range="-105 {height + 125}"/>

  <!-- Ragged cliffs. The sites stay on their plateaus, so the cells still serve for routing. -->
  <warp id="land" in="plateaus" distance="75" wavelength="420" octaves="5"/>

  <!-- Rivers seek the low ground, lakes included, and then run on the lakes' surface. -->
  <lakes id="lakes" in="land" min-depth="8" min-area="20000"/>
  <river id="routes" in="land" cells="plateaus.cells" count="{rivers}" width="48" source-width="18"
         clearance="180" min-length="1200"/>
  <bezier-smooth id="courses" in="routes" ground="lakes.surface"/>
  <carve id="beds" in="lakes" paths="courses" lakes="lakes.depth" depth="6" bank="24"/>
  <waterfalls id="falls" in="courses" min-drop="15"/>

  <weights id="cover" in="beds"><layer name="grass"/><layer name="rock" slope="30"/></weights>
  <colorize id="color" in="cover" ground="beds" dip="0"/>

  <merge id="water" a="beds.water" b="lakes.water"/>
  <triangulate id="ground" in="beds" max-error="0.5"/>
  <merge id="model" a="ground" b="water"/>

  <write in="beds" file="river-plateaus-height.png"/>
  <write in="model" file="river-plateaus.glb"/>
  <write in="falls" file="river-plateaus-falls.csv"/>
  <preview in="beds" colors="color" water="water" view="oblique" heading="-35" tilt="36" zoom="1.02" grain="0.4"
           focus="3300 3400" file="river-plateaus.png"/>
</graph>

<graph version="2" doc="Hills that rise where a coarse mask says so.">
  <param name="relief" default="300" unit="m" doc="Height of the hills."/>
  <world size="4096" samples="129"/>

  <read id="painted" file="painted.asc" as="mask"/>
  <use id="hills" graph="hills.xml" relief="{relief}"/>
  <combine id="land" a="hills" b="painted" op="multiply"/>
  <write in="land" file="height.png"/>
</graph>

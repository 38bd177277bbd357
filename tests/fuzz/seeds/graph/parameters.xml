<graph version="1">
<param name="f" default="2.5" min="0" max="{i}" unit="m"/>
<param name="i" type="int" default="{round(3.2) ^ 2}"/>
<param name="b" type="bool" default="{f > 1 and not false}"/>
<param name="s" type="string" default="{{{if(b, 'x', 'y')}}}"/>
<param name="p" type="path" default="{s}.png"/>
<param name="c" type="choice" choices="fbm billow" default="fbm"/>
<every mode="{c}" file="{p}" radius="{world.size / world.samples}" seed="{world.seed}" wrap="{c == 'fbm'}"/>
</graph>

<graph version="2" doc="An island whose variants share their erosion where they can.">
  <param name="relief" default="600" min="0" unit="m" doc="Height of the hills."/>
  <param name="land" default="40" min="1" max="99" unit="%" doc="The share of the map above the sea."/>
  <world size="8192" samples="257"/>

  <perlin id="hills" wavelength="3500" amplitude="{relief}"/>
  <shape id="dome" type="dome" height="{relief * 2}"/>
  <combine id="raised" a="hills" b="dome"/>
  <erode id="worn" in="raised"/>
  <measure id="sea" in="worn" percentile="{100 - land}"/>
  <expr id="island" a="worn" b="sea.percentile" formula="a - b"/>
  <write in="island" file="height.png"/>
  <preview in="island" file="preview.png" width="256"/>
</graph>

<graph version="2" doc="Ground cratered over ages: a few old basins, then ever more and smaller craters on top.">
  <param name="largest" default="{world.size / 7}" min="1" unit="m" doc="The greatest radius."/>
  <param name="basins" type="int" default="5" min="0" max="10000"
         doc="How many craters are over 0.4 of that, with flat floors, terraces and central peaks."/>
  <param name="count" type="int" default="3000" min="0" max="10000000" doc="How many smaller ones there are."/>
  <param name="smallest" default="{largest / 50}" min="0.01" max="{largest * 0.4}" unit="m" doc="The least radius."/>
  <param name="wear" default="0.8" min="0" max="1" doc="How far the oldest have worn away."/>
  <input name="in" type="heightmap" default="0" doc="The ground before the impacts."/>
  <input name="density" type="heightmap" default="1" doc="A mask of where they fall. Young plains have few."/>

  <scatter id="early" in="in" density="density" count="{basins}" sizes="0.4 1" exponent="0.5" seed="121"/>
  <crater id="basin" in="in" at="early" radius="{largest}" floor="0.5" terraces="3" peak="{largest * 0.08}"
          wear="{wear * 0.6}" mode="replace" seed="121"/>

  <scatter id="late" in="basin" density="density" count="{count}" sizes="{smallest} {largest * 0.4}" seed="122"/>
  <crater id="field" in="basin" at="late" radius="1" wear="{wear}" mode="replace" seed="122"/>

  <output name="height" from="field" doc="The cratered ground."/>
  <output name="craters" from="late" doc="The smaller craters. Each one's size is its radius in meters."/>
  <output name="basins" from="early" doc="The basins. Each one's size is its share of the greatest radius."/>
</graph>

<?xml version="1.0"?>
<graph version="1">
<world size="1024" samples="65x33" origin="-8, 8" seed="7" margin="64"/>
<!-- Every sort of value. -->
<every id="a" gain=".5" radius="1e3" octaves="8.0" wrap="True" mode="ridged" label="x" file="a/b.png" points="0 1, 2 3" seed="3" size="99" samples="9" origin="1 2">
  <layer color="#fa0"/><layer in="2" color="#11223344"/>
</every>
<every id="b" in="a.height" along="a.paths" mask="0.5" like="a"/>
<write in="b" file="b.png"/><output name="out" from="b" type="heightmap"/>
</graph>

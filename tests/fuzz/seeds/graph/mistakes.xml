<graph version="1">
<Every id="1"/><every id="a" in="b" radius="3km" gain="0,5" octave="1" mode="“fbm”"/>
<every id="b" in="a" radius="relief*2" points="1,025" file="a\b" gain="−1"/> stray
<param name="p" default="{p}"/><use graph="0.xml"/><x:y xmlns:x="z"><z/></x:y>
</graph>

<graph version="2"><brush id="b" in="0">
<stroke radius="9" height="7" strength="0.4 1" points="1 3 40 18"/>
<stroke mode="set" radius="5" z="2" points="4 9"/>
</brush></graph>

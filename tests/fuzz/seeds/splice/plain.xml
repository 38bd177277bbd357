<graph version="2">
  <!-- Zürich > "x" -->
  <perlin id="a"/>
  <blur id = 'é&amp;"' in="a"
        radius="9"/>
</graph>

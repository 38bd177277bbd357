<graph version="2" doc="What acme.trail promises, as rules for plugin check.">
  <require plugin="acme" version="1.2"/>
  <world size="1000" samples="101 61" origin="-200 300"/>
  <place id="huts" points="0 600 600 600"/>

  <acme.trail id="level" in="5" ends="huts"/>
  <assert in="level" test="abs(length - 600) &lt; 0.001" message="On level ground it is straight"/>

  <expr id="hill" formula="max(0, 200 - hypot(x - 300, y - 600))"/>
  <acme.trail id="around" in="hill" ends="huts"/>
  <assert in="hill" at="around" test="max &lt; 10 and length &lt; 850" message="It goes around a hill"/>
  <write in="around" file="trail.csv"/>
</graph>

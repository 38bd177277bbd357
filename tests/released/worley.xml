<graph version="1">
  <worley id="cirques" wavelength="2048" amplitude="700" octaves="5" gain="0.4" />
  <preview in="cirques" file="example.png" width="96" />
<write in="cirques.height" file="exact-2.r32" /><write in="cirques" file="exact-3.r32" /></graph>

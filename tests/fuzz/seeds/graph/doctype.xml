<!DOCTYPE graph [<!ENTITY a "b">]>
<graph version="1">&a;</graph>

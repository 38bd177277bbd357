OROGRAPH ?= orograph

# The + lets orograph take its threads from "make -j".
terrain.stamp:
	+$(OROGRAPH) run terrain.xml -o out --stamp $@ --depfile terrain.d

-include terrain.d

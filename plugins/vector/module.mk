$(call module,vector,$(patsubst %,vector/%.c,module read streets svg text csv/*))
$(call module,geojson,$(patsubst %,vector/%.c,geojson/* text),,$(JANSSON_LIBS))

$(call module,vector,$(patsubst %,vector/%.c,module place read svg text csv/*))
$(call module,geojson,$(patsubst %,vector/%.c,geojson/* features place text),,$(JANSSON_LIBS))

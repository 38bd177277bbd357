$(call module,vector,vector/*.c vector/csv/*.c)
$(call module,geojson,vector/geojson/*.c vector/text.c,,$(JANSSON_LIBS))

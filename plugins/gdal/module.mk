# Not named gdal, since on Windows it would then be taken for the library that it needs.
# Jansson comes first, since the JSON library within GDAL has functions of the same names.
ifeq ($(have_GDAL),yes)
$(call module,gis,gdal/*.c,,$(JANSSON_LIBS) $(GDAL_LIBS) $(LIBS))
endif

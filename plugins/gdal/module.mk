# Not named gdal, since on Windows it would then be taken for the library that it needs.
ifeq ($(have_GDAL),yes)
$(call module,gis,gdal/*.c $(patsubst %,files/codecs/%.c,earth pixels sidecars) $(patsubst %,vector/%.c,features place text),,$(GDAL_LIBS) $(JANSSON_LIBS))
endif

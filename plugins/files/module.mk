# A format that needs a library is a module of its own, loaded only when used.
in_files = $(patsubst %,files/%.c,$(1))

$(call module,files,$(call in_files,module read/* write/* esri/* tiff/* codecs/*))

# Apart, so that it alone is built again for wider vectors.
$(call module,stats,files/stats.c,avx2 avx512,$(JANSSON_LIBS))

$(call module,export,$(call in_files,export/* write/channels write/geometry write/names write/rasters write/sheets),,$(JANSSON_LIBS))

deflate = $(if $(filter yes,$(have_ISAL)),isal,zlib)
$(call module,png,$(call in_files,png/module png/probe png/load png/write png/encoder png/deflate_$(deflate) codecs/strips),avx2,$(PNG_LIBS) $(ZLIB_LIBS) $(ISAL_LIBS))

ifeq ($(have_EXR),yes)
$(call module,exr,$(call in_files,exr/* codecs/strips),,$(EXR_CORE_LIBS))
endif

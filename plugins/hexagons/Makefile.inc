hexagons_sources = plugins/hexagons/module.c plugins/hexagons/hexridge.c \
	plugins/hexagons/types.c plugins/hexagons/groups.c plugins/hexagons/nearest.c \
	plugins/hexagons/ground.c plugins/hexagons/rasters.c plugins/hexagons/mesh.c \
	plugins/hexagons/features.c

plugin_LTLIBRARIES += plugins/hexagons.la
plugins_hexagons_la_SOURCES = $(hexagons_sources)
plugins_hexagons_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/hexagons.avx2.la
plugins_hexagons_avx2_la_SOURCES = $(hexagons_sources)
plugins_hexagons_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_hexagons_avx2_la_LDFLAGS = $(AS_MODULE)
endif

surface_sources = plugins/surface/module.c plugins/surface/channel.c plugins/surface/colorize.c \
	plugins/surface/normals.c plugins/surface/pack.c plugins/surface/weights.c
plugin_LTLIBRARIES += plugins/surface.la
plugins_surface_la_SOURCES = $(surface_sources)
plugins_surface_la_LDFLAGS = $(AS_MODULE)
if X86_64
plugin_LTLIBRARIES += plugins/surface.avx2.la
plugins_surface_avx2_la_SOURCES = $(surface_sources)
plugins_surface_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_surface_avx2_la_LDFLAGS = $(AS_MODULE)
endif

landforms_sources = plugins/landforms/module.c plugins/landforms/crater.c \
	plugins/landforms/landform.c plugins/landforms/poisson.c plugins/landforms/scatter.c \
	plugins/landforms/seam.c plugins/landforms/tile.c plugins/landforms/volcano.c \
	plugins/landforms/site_noise.c plugins/common/buckets.c

plugin_LTLIBRARIES += plugins/landforms.la
plugins_landforms_la_SOURCES = $(landforms_sources)
plugins_landforms_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/landforms.avx2.la
plugins_landforms_avx2_la_SOURCES = $(landforms_sources)
plugins_landforms_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_landforms_avx2_la_LDFLAGS = $(AS_MODULE)

plugin_LTLIBRARIES += plugins/landforms.avx512.la
plugins_landforms_avx512_la_SOURCES = $(landforms_sources)
plugins_landforms_avx512_la_CFLAGS = $(FOR_AVX512)
plugins_landforms_avx512_la_LDFLAGS = $(AS_MODULE)
endif

erosion_sources = plugins/erosion/module.c plugins/erosion/field.c plugins/erosion/flow.c \
	plugins/erosion/gullies.c plugins/erosion/thermal.c plugins/erosion/erode/alluvium.c \
	plugins/erosion/erode/erode.c plugins/erosion/erode/levels.c plugins/erosion/erode/slopes.c \
	plugins/erosion/erode/streams.c plugins/common/drainage.c plugins/common/drainage_order.c

plugin_LTLIBRARIES += plugins/erosion.la
plugins_erosion_la_SOURCES = $(erosion_sources)
plugins_erosion_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/erosion.avx2.la plugins/erosion.avx512.la
plugins_erosion_avx2_la_SOURCES = $(erosion_sources)
plugins_erosion_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_erosion_avx2_la_LDFLAGS = $(AS_MODULE)
plugins_erosion_avx512_la_SOURCES = $(erosion_sources)
plugins_erosion_avx512_la_CFLAGS = $(FOR_AVX512)
plugins_erosion_avx512_la_LDFLAGS = $(AS_MODULE)
endif

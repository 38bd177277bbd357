preview_sources = plugins/preview/preview.c plugins/preview/cover.c plugins/preview/light.c \
	plugins/preview/oblique.c plugins/preview/overlay.c plugins/preview/scale_bar.c \
	plugins/preview/scene.c plugins/preview/shade.c plugins/preview/stroke.c \
	plugins/preview/water.c plugins/preview/camera.c
plugin_LTLIBRARIES += plugins/preview.la
plugins_preview_la_SOURCES = $(preview_sources)
plugins_preview_la_LDFLAGS = $(AS_MODULE)
if X86_64
plugin_LTLIBRARIES += plugins/preview.avx2.la
plugins_preview_avx2_la_SOURCES = $(preview_sources)
plugins_preview_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_preview_avx2_la_LDFLAGS = $(AS_MODULE)
endif

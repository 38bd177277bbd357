# The files family. A format that needs a library is a module of its own, loaded only when used.
files_sources = plugins/files/module.c \
	plugins/files/read/read.c plugins/files/read/stretch.c plugins/files/read/survey.c \
	plugins/files/read/voids.c \
	plugins/files/write/write.c plugins/files/write/channels.c plugins/files/write/geometry.c \
	plugins/files/write/names.c plugins/files/write/rasters.c \
	plugins/files/export/export.c plugins/files/export/axes.c plugins/files/export/sizes.c \
	plugins/files/export/godot.c plugins/files/export/unity.c plugins/files/export/unreal.c \
	plugins/files/esri/grid.c plugins/files/esri/projection.c plugins/files/esri/words.c \
	plugins/files/codecs/earth.c plugins/files/codecs/numbers.c plugins/files/codecs/raw.c \
	plugins/files/codecs/srtm.c plugins/files/codecs/strips.c plugins/common/records.c
plugin_LTLIBRARIES += plugins/files.la
plugins_files_la_SOURCES = $(files_sources)
plugins_files_la_LDFLAGS = $(AS_MODULE)

# stats is apart, so that it alone is built again for wider vectors.
plugin_LTLIBRARIES += plugins/stats.la
plugins_stats_la_SOURCES = plugins/files/stats.c
plugins_stats_la_LDFLAGS = $(AS_MODULE)

png_sources = plugins/files/png/module.c plugins/files/png/probe.c plugins/files/png/load.c \
	plugins/files/png/write.c \
	plugins/files/codecs/numbers.c plugins/files/codecs/pixels.c plugins/files/codecs/strips.c
if HAVE_ISAL
png_sources += plugins/files/png/deflate_isal.c
else
png_sources += plugins/files/png/deflate_zlib.c
endif
png_cppflags = $(AM_CPPFLAGS) $(PNG_CFLAGS) $(ZLIB_CFLAGS) $(ISAL_CFLAGS)
png_libs = $(PNG_LIBS) $(ZLIB_LIBS) $(ISAL_LIBS)
plugin_LTLIBRARIES += plugins/png.la
plugins_png_la_SOURCES = $(png_sources)
plugins_png_la_CPPFLAGS = $(png_cppflags)
plugins_png_la_LIBADD = $(png_libs)
plugins_png_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/stats.avx2.la plugins/stats.avx512.la plugins/png.avx2.la
plugins_stats_avx2_la_SOURCES = plugins/files/stats.c
plugins_stats_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_stats_avx2_la_LDFLAGS = $(AS_MODULE)
plugins_stats_avx512_la_SOURCES = plugins/files/stats.c
plugins_stats_avx512_la_CFLAGS = $(FOR_AVX512)
plugins_stats_avx512_la_LDFLAGS = $(AS_MODULE)
plugins_png_avx2_la_SOURCES = $(png_sources)
plugins_png_avx2_la_CPPFLAGS = $(png_cppflags)
plugins_png_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_png_avx2_la_LIBADD = $(png_libs)
plugins_png_avx2_la_LDFLAGS = $(AS_MODULE)
endif

if HAVE_TIFF
plugin_LTLIBRARIES += plugins/tiff.la
plugins_tiff_la_SOURCES = plugins/files/tiff/module.c plugins/files/tiff/geo.c \
	plugins/files/tiff/load.c plugins/files/tiff/open.c plugins/files/tiff/probe.c \
	plugins/files/tiff/write.c \
	plugins/files/codecs/earth.c plugins/files/codecs/numbers.c plugins/files/codecs/pixels.c \
	plugins/files/codecs/strips.c plugins/common/records.c
plugins_tiff_la_CPPFLAGS = $(AM_CPPFLAGS) $(TIFF_CFLAGS)
plugins_tiff_la_LIBADD = $(TIFF_LIBS)
plugins_tiff_la_LDFLAGS = $(AS_MODULE)
endif

if HAVE_EXR
plugin_LTLIBRARIES += plugins/exr.la
plugins_exr_la_SOURCES = plugins/files/exr/module.c plugins/files/exr/read.c \
	plugins/files/exr/write.c plugins/files/codecs/strips.c plugins/common/records.c
plugins_exr_la_CPPFLAGS = $(AM_CPPFLAGS) $(EXR_CFLAGS)
plugins_exr_la_LIBADD = $(EXR_CORE_LIBS)
plugins_exr_la_LDFLAGS = $(AS_MODULE)
endif

check_PROGRAMS += tests/unit/file_numbers
tests_unit_file_numbers_SOURCES = tests/unit/file_numbers.c plugins/files/codecs/numbers.c
tests_unit_file_numbers_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_file_numbers_LDADD = $(UNIT_LIBS)

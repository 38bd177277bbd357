# The files family. A format that needs a library is a module of its own, loaded only when used.
files_sources = plugins/files/module.c plugins/files/stats.c \
	plugins/files/read/read.c plugins/files/read/stretch.c plugins/files/read/survey.c \
	plugins/files/read/voids.c \
	plugins/files/write/write.c plugins/files/write/channels.c plugins/files/write/geometry.c \
	plugins/files/write/names.c plugins/files/write/rasters.c \
	plugins/files/codecs/numbers.c plugins/files/codecs/raw.c plugins/files/codecs/strips.c
plugin_LTLIBRARIES += plugins/files.la
plugins_files_la_SOURCES = $(files_sources)
plugins_files_la_LDFLAGS = $(AS_MODULE)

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

plugin_LTLIBRARIES += plugins/vector.la
plugins_vector_la_SOURCES = plugins/common/records.c plugins/vector/module.c \
	plugins/vector/read.c plugins/vector/svg.c plugins/vector/text.c \
	plugins/vector/csv/number.c plugins/vector/csv/read.c plugins/vector/csv/table.c \
	plugins/vector/csv/write.c
plugins_vector_la_LDFLAGS = $(AS_MODULE)

if HAVE_JANSSON
plugin_LTLIBRARIES += plugins/geojson.la
plugins_geojson_la_SOURCES = plugins/common/records.c plugins/vector/text.c \
	plugins/vector/geojson/module.c plugins/vector/geojson/read.c plugins/vector/geojson/write.c
plugins_geojson_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
plugins_geojson_la_LIBADD = $(JANSSON_LIBS)
plugins_geojson_la_LDFLAGS = $(AS_MODULE)
endif

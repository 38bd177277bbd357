plugin_LTLIBRARIES += plugins/vector.la
plugins_vector_la_SOURCES = plugins/common/records.c plugins/vector/module.c \
	plugins/vector/csv_write.c
plugins_vector_la_LDFLAGS = $(AS_MODULE)

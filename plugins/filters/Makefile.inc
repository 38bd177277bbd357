formula_sources = plugins/common/formula.c plugins/common/formula_scan.c plugins/common/spelling.c
filters_sources = $(formula_sources) \
	plugins/filters/bell.c plugins/filters/bends.c plugins/filters/blur.c plugins/filters/combine.c \
	plugins/filters/crop.c plugins/filters/expr/compile.c plugins/filters/expr/evaluate.c \
	plugins/filters/expr/expr.c plugins/filters/gaussian.c plugins/filters/module.c \
	plugins/filters/normalize.c plugins/filters/raster.c plugins/filters/remap.c \
	plugins/filters/resample.c plugins/filters/sampler.c plugins/filters/select.c \
	plugins/filters/shape.c plugins/filters/sharpen.c plugins/filters/terrace.c \
	plugins/filters/transform.c plugins/filters/warp.c

plugin_LTLIBRARIES += plugins/filters.la
plugins_filters_la_SOURCES = $(filters_sources)
plugins_filters_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/filters.avx2.la
plugins_filters_avx2_la_SOURCES = $(filters_sources)
plugins_filters_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_filters_avx2_la_LDFLAGS = $(AS_MODULE)
plugin_LTLIBRARIES += plugins/filters.avx512.la
plugins_filters_avx512_la_SOURCES = $(filters_sources)
plugins_filters_avx512_la_CFLAGS = $(FOR_AVX512)
plugins_filters_avx512_la_LDFLAGS = $(AS_MODULE)
endif

if HAVE_CUNIT
check_PROGRAMS += tests/unit/formula
tests_unit_formula_SOURCES = tests/unit/formula.c $(formula_sources)
tests_unit_formula_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_formula_LDADD = $(UNIT_LIBS)
endif

# The rivers family.
rivers_sources = \
	plugins/common/buckets.c \
	plugins/common/drainage.c plugins/common/drainage_order.c \
	plugins/rivers/carve/bed.c \
	plugins/rivers/carve/block.c \
	plugins/rivers/carve/carve.c \
	plugins/rivers/carve/chain.c \
	plugins/rivers/carve/probe.c \
	plugins/rivers/carve/strip.c \
	plugins/rivers/course.c \
	plugins/rivers/lakes/basins.c \
	plugins/rivers/lakes/lakes.c \
	plugins/rivers/lakes/pits.c \
	plugins/rivers/lakes/sheet.c \
	plugins/rivers/module.c \
	plugins/rivers/path.c \
	plugins/rivers/places.c \
	plugins/rivers/river/flow.c \
	plugins/rivers/river/network.c \
	plugins/rivers/river/river.c \
	plugins/rivers/river/search.c \
	plugins/rivers/smooth.c \
	plugins/rivers/voronoi/diagram.c \
	plugins/rivers/voronoi/lattice.c \
	plugins/rivers/voronoi/outline.c \
	plugins/rivers/voronoi/paint.c \
	plugins/rivers/voronoi/voronoi.c \
	plugins/rivers/water.c \
	plugins/rivers/waterfalls.c

plugin_LTLIBRARIES += plugins/rivers.la
plugins_rivers_la_SOURCES = $(rivers_sources)
plugins_rivers_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/rivers.avx2.la
plugins_rivers_avx2_la_SOURCES = $(rivers_sources)
plugins_rivers_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_rivers_avx2_la_LDFLAGS = $(AS_MODULE)
endif

ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

AM_CPPFLAGS = -I$(srcdir)/core/include -I$(srcdir)/plugins -D_GNU_SOURCE
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	$(WERROR_CFLAGS) $(FLOAT_CFLAGS) -fvisibility=hidden

# What a family's Makefile.inc builds on. FAMILY.avx2.so and FAMILY.avx512.so are the same sources
# again, and the host picks a file after checking the CPU.
plugindir = $(pkglibdir)/plugins
plugin_LTLIBRARIES =
# Before it links FAMILY.la libtool removes FAMILY.*, which must spare those files.
AS_MODULE = -module -avoid-version -shared -precious-files-regex avx -lm
FOR_AVX2 = $(AM_CFLAGS) $(AVX2_CFLAGS)
FOR_AVX512 = $(AM_CFLAGS) $(AVX512_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
# Whole folders, so that no header, test or picture can be forgotten.
EXTRA_DIST = LICENSE quickstart tools examples core plugins graphs docs tests

include core/Makefile.inc
include plugins/noise/Makefile.inc
include plugins/landforms/Makefile.inc
include plugins/surface/Makefile.inc
include plugins/preview/Makefile.inc
include plugins/filters/Makefile.inc
include plugins/erosion/Makefile.inc
include plugins/rivers/Makefile.inc
include plugins/hexagons/Makefile.inc
include plugins/mesh/Makefile.inc
include plugins/vector/Makefile.inc
include plugins/files/Makefile.inc
include docs/Makefile.inc
include graphs/Makefile.inc
include tests/Makefile.inc

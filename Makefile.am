ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

AM_CPPFLAGS = -I$(srcdir)/core/include -I$(srcdir)/plugins/kit/include -I$(srcdir)/plugins -D_GNU_SOURCE $(SYSTEM_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	$(WERROR_CFLAGS) $(FLOAT_CFLAGS) -fvisibility=hidden

plugindir = $(pkglibdir)/plugins
MODULE_CFLAGS = $(XML_CFLAGS) $(PNG_CFLAGS) $(ZLIB_CFLAGS) $(ISAL_CFLAGS) $(GDAL_CFLAGS:-I%=-isystem%) $(EXR_CFLAGS:-I%=-isystem%) $(JANSSON_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
# Whole folders, so that no header, test or picture can be forgotten.
EXTRA_DIST = CHANGELOG.md LICENSE quickstart tools examples bindings cli core plugins graphs docs tests

# A folder in EXTRA_DIST brings its namesake in the build tree along, with every object in it.
dist-hook: dist-editor
	rm -rf '$(distdir)/tests/node_modules'
	find '$(distdir)' -name __pycache__ -o -name .deps -o -name .libs | xargs rm -rf
	cd $(distdir) && find cli core editor/server plugins tests ! -type d ! -exec test -e '$(abs_srcdir)/{}' ';' -delete

include core/Makefile.inc
include cli/Makefile.inc
include bindings/Makefile.inc
include docs/Makefile.inc
include editor/Makefile.inc
include graphs/Makefile.inc
include tests/Makefile.inc

# GNU make reads this one itself, since Automake has no functions.
-include $(srcdir)/plugins/modules.mk

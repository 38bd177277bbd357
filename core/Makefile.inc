pkginclude_HEADERS = core/include/orograph/plugin.h core/include/orograph/attr.h \
	core/include/orograph/node.h core/include/orograph/host.h core/include/orograph/data.h \
	core/include/orograph/codec.h core/include/orograph/math.h

graphsdir = $(pkgdatadir)/graphs

CORE_DEFINES = -I$(srcdir)/core $(XML_CFLAGS) $(XXHASH_CFLAGS) -DPROGRAM_FOLDER='"$(bindir)"' \
	-DPLUGIN_FOLDER='"$(plugindir)"' -DGRAPH_FOLDER='"$(graphsdir)"' -DHEADER_FOLDER='"$(includedir)"'
CORE_LIBS = core/libcore.a $(XML_LIBS) $(XXHASH_LIBS) -lm -lpthread

# Everything but the command line, so that unit tests and fuzzers can link it too.
noinst_LIBRARIES = core/libcore.a
core_libcore_a_CPPFLAGS = $(AM_CPPFLAGS) $(CORE_DEFINES)
core_libcore_a_SOURCES = \
	plugins/common/formula.c \
	plugins/common/spelling.c \
	core/base/arena.c \
	core/base/digest.c \
	core/base/fault.c \
	core/base/path.c \
	core/base/table.c \
	core/base/text.c \
	core/plugin/cpu.c \
	core/plugin/home.c \
	core/plugin/module.c \
	core/plugin/node_type.c \
	core/plugin/registry.c \
	core/graph/bind.c \
	core/graph/blend.c \
	core/graph/encoding.c \
	core/graph/grid.c \
	core/graph/link.c \
	core/graph/literal.c \
	core/graph/load.c \
	core/graph/param.c \
	core/graph/scope.c \
	core/graph/template.c \
	core/graph/world.c \
	core/graph/xml.c \
	core/engine/activity.c \
	core/engine/archive.c \
	core/engine/cache.c \
	core/engine/cache_folder.c \
	core/engine/codecs.c \
	core/engine/declare.c \
	core/engine/demand.c \
	core/engine/geometry.c \
	core/engine/host.c \
	core/engine/jobserver.c \
	core/engine/memory.c \
	core/engine/pointwise.c \
	core/engine/pool.c \
	core/engine/prepare.c \
	core/engine/program.c \
	core/engine/progress.c \
	core/engine/pull.c \
	core/engine/resample.c \
	core/engine/run.c \
	core/engine/scratch.c \
	core/engine/signals.c \
	core/engine/staging.c \
	core/engine/storage.c \
	core/engine/store.c \
	core/engine/stream.c \
	core/engine/view.c \
	core/engine/wiring.c

bin_PROGRAMS += orograph
orograph_CPPFLAGS = $(AM_CPPFLAGS) $(CORE_DEFINES)
orograph_LDADD = $(CORE_LIBS)
orograph_SOURCES = \
	core/cli/main.c \
	core/cli/check.c \
	core/cli/commands.c \
	core/cli/index.c \
	core/cli/nodes.c \
	core/cli/options.c \
	core/cli/records.c \
	core/cli/run.c

# The program finds the source's headers and graphs through this link while it is not installed.
all-local: source plugins/index.stamp
source:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)' $@

# A cross-compiled program cannot run here. Without an index it opens every module.
plugins/index.stamp: orograph$(EXEEXT) $(plugin_LTLIBRARIES)
if !CROSS
	$(AM_V_GEN)./orograph plugin index plugins/.libs
endif
	@touch $@
CLEANFILES += source plugins/index.stamp

install-data-hook:
	cd '$(DESTDIR)$(plugindir)' && rm -f *.la
if !CROSS
	./orograph plugin index '$(DESTDIR)$(plugindir)'
endif

uninstall-local:
	for module in $(plugin_LTLIBRARIES:.la=.so) index; do rm -f "$(DESTDIR)$(plugindir)/$${module##*/}"; done

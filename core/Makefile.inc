pkginclude_HEADERS = core/include/orograph/plugin.h core/include/orograph/attr.h \
	core/include/orograph/node.h core/include/orograph/host.h core/include/orograph/data.h \
	core/include/orograph/view.h core/include/orograph/codec.h core/include/orograph/math.h \
	core/include/orograph/scalar.h core/include/orograph/trig.h core/include/orograph/power.h \
	core/include/orograph/hash.h

graphsdir = $(pkgdatadir)/graphs

CORE_DEFINES = -I$(srcdir)/core $(XML_CFLAGS) $(XXHASH_CFLAGS) -DPROGRAM_FOLDER='"$(bindir)"' \
	-DPLUGIN_FOLDER='"$(plugindir)"' -DGRAPH_FOLDER='"$(graphsdir)"' -DHEADER_FOLDER='"$(includedir)"'
CORE_LIBS = core/libcore.a $(XML_LIBS) $(XXHASH_LIBS) -lm -lpthread

# Everything but the command line, so that unit tests and fuzzers can link it too.
noinst_LIBRARIES = core/libcore.a
core_libcore_a_CPPFLAGS = $(AM_CPPFLAGS) $(CORE_DEFINES)
core_libcore_a_SOURCES = \
	plugins/common/formula.c \
	plugins/common/formula_scan.c \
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
	core/graph/document.c \
	core/graph/encoding.c \
	core/graph/grid.c \
	core/graph/link.c \
	core/graph/literal.c \
	core/graph/load.c \
	core/graph/param.c \
	core/graph/scope.c \
	core/graph/template.c \
	core/graph/use.c \
	core/graph/world.c \
	core/graph/xml.c \
	core/engine/activity.c \
	core/engine/archive.c \
	core/engine/cache.c \
	core/engine/cache_folder.c \
	core/engine/codecs.c \
	core/engine/coherence.c \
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
orograph_CPPFLAGS = $(AM_CPPFLAGS) $(CORE_DEFINES) -DFLOAT_CFLAGS='"$(FLOAT_CFLAGS)"'
orograph_LDADD = $(CORE_LIBS)
orograph_SOURCES = \
	core/cli/cache.c \
	core/cli/check.c \
	core/cli/check_plugin/check.c \
	core/cli/check_plugin/guard.c \
	core/cli/check_plugin/trial.c \
	core/cli/commands.c \
	core/cli/describe.c \
	core/cli/escape.c \
	core/cli/index_plugins.c \
	core/cli/main.c \
	core/cli/manual.c \
	core/cli/new/new.c \
	core/cli/nodes.c \
	core/cli/options.c \
	core/cli/plan.c \
	core/cli/probe.c \
	core/cli/records.c \
	core/cli/report/canvas.c \
	core/cli/report/diagram.c \
	core/cli/report/report.c \
	core/cli/report/thumbnail.c \
	core/cli/run.c \
	core/cli/schema.c \
	core/cli/watch.c \
	core/cli/workspace.c

# Text that the program prints is kept in its own language, and becomes a C string here.
embedded = core/cli/completion.bash.inc core/cli/schema.xsd.inc core/cli/slurm.sh.inc \
	core/cli/new/example.xml.in.inc core/cli/new/makefile.in.inc core/cli/new/node.c.in.inc \
	core/cli/report/head.html.inc core/cli/report/orbit.js.inc
$(embedded): %.inc: $(srcdir)/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $< >$@
$(orograph_OBJECTS): | $(embedded)
CLEANFILES += $(embedded)

if !CROSS
man1_MANS = orograph.1
completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/orograph
orograph.1: plugins/index.stamp
	$(AM_V_GEN)./orograph manual man >$@.new && mv $@.new $@
completions/orograph: plugins/index.stamp
	$(AM_V_GEN)$(MKDIR_P) completions && ./orograph manual bash >$@.new && mv $@.new $@
CLEANFILES += orograph.1 completions/orograph
endif

# Both find the installation from their own place, so that it can be moved.
pkgconfig_DATA = orograph.pc
cmakedir = $(libdir)/cmake/orograph
cmake_DATA = orograph-config.cmake
orograph.pc orograph-config.cmake: %: $(srcdir)/core/%.in Makefile
	$(AM_V_GEN)way() { realpath -ms --relative-to="$$1" "$$2"; }; sed \
		-e 's|@[V]ERSION@|$(VERSION)|; s|@[F]LOAT_CFLAGS@|$(FLOAT_CFLAGS)|' \
		-e "s|@TO_HEADERS@|$$(way '$(pkgconfigdir)' '$(includedir)')|" \
		-e "s|@TO_PLUGINS@|$$(way '$(pkgconfigdir)' '$(plugindir)')|" \
		-e "s|@TO_PROGRAM@|$$(way '$(cmakedir)' '$(bindir)')|" $< >$@
CLEANFILES += orograph.pc orograph-config.cmake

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

pkginclude_HEADERS = core/include/orograph/orograph.h core/include/orograph/plugin.h \
	core/include/orograph/attr.h core/include/orograph/node.h core/include/orograph/host.h \
	core/include/orograph/data.h core/include/orograph/view.h core/include/orograph/codec.h \
	core/include/orograph/math.h core/include/orograph/scalar.h core/include/orograph/trig.h \
	core/include/orograph/power.h core/include/orograph/hash.h

graphsdir = $(pkgdatadir)/graphs

CORE_DEFINES = -I$(srcdir)/core $(XML_CFLAGS) $(XXHASH_CFLAGS) $(DRAGONBOX_CFLAGS) -DPROGRAM_FOLDER='"$(bindir)"' \
	-DLIBRARY_FOLDER='"$(libdir)"' -DPLUGIN_FOLDER='"$(plugindir)"' -DGRAPH_FOLDER='"$(graphsdir)"' \
	-DHEADER_FOLDER='"$(includedir)"'

# The program, the unit tests and the shared library each link this. The program has its own copy,
# so that it starts sooner, and since "plugin check" sees more than orograph.h.
noinst_LTLIBRARIES = core/libcore.la
core_libcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(CORE_DEFINES) -DOROGRAPH_BUILDING_LIBRARY
core_libcore_la_LIBADD = core/base/shortest.lo $(XML_LIBS) $(XXHASH_LIBS) $(LIBICONV) -lm -lpthread
core_libcore_la_SOURCES = \
	core/kit/decimal.c \
	core/kit/formula.c \
	core/kit/formula_scan.c \
	core/kit/markup.c \
	core/kit/spelling.c \
	core/kit/text.c \
	core/base/arena.c \
	core/base/digest.c \
	core/base/fault.c \
	core/base/frame.c \
	core/base/literal.c \
	core/base/log.c \
	core/base/lookalike.c \
	core/base/lru.c \
	core/base/memory.c \
	core/base/path.c \
	core/base/port_type.c \
	core/base/splice.c \
	core/base/staging.c \
	core/base/stamp.c \
	core/base/supply.c \
	core/base/table.c \
	core/base/position.c \
	core/base/text.c \
	core/base/watch.c \
	core/base/xml.c \
	core/plugin/cpu.c \
	core/plugin/home.c \
	core/plugin/module.c \
	core/plugin/node_type.c \
	core/plugin/registry.c \
	core/graph/array.c \
	core/graph/bind.c \
	core/graph/blend.c \
	core/graph/condition.c \
	core/graph/document.c \
	core/graph/grid.c \
	core/graph/interface.c \
	core/graph/keywords.c \
	core/graph/link.c \
	core/graph/load.c \
	core/graph/param.c \
	core/graph/pin.c \
	core/graph/require.c \
	core/graph/scope.c \
	core/graph/template.c \
	core/graph/use.c \
	core/graph/world.c \
	core/compute/activity.c \
	core/compute/area.c \
	core/compute/cut.c \
	core/compute/drape.c \
	core/compute/geometry_check.c \
	core/compute/own_tiles.c \
	core/compute/pointwise.c \
	core/compute/pool.c \
	core/compute/program.c \
	core/compute/progress.c \
	core/compute/pull.c \
	core/compute/region_key.c \
	core/compute/resample.c \
	core/compute/scratch.c \
	core/compute/store.c \
	core/compute/tiles.c \
	core/compute/view.c \
	core/io/codecs.c \
	core/io/declare.c \
	core/io/georef.c \
	core/io/leftovers.c \
	core/io/place.c \
	core/io/prepared.c \
	core/io/stream.c \
	core/cache/archive.c \
	core/cache/cache.c \
	core/cache/facts.c \
	core/cache/folder.c \
	core/cache/geometry.c \
	core/cache/keys.c \
	core/cache/warnings.c \
	core/cache/written.c \
	core/plan/checks.c \
	core/plan/demand.c \
	core/plan/drafts.c \
	core/plan/evaluation.c \
	core/plan/host.c \
	core/plan/keep.c \
	core/plan/levels.c \
	core/plan/materialize.c \
	core/plan/prepare.c \
	core/plan/run.c \
	core/plan/wiring.c \
	core/api/arrays.c \
	core/api/context.c \
	core/api/folders.c \
	core/api/graph.c \
	core/api/outline.c \
	core/api/pin.c \
	core/api/questions.c \
	core/api/read.c \
	core/api/reading.c \
	core/api/revision.c \
	core/api/settings.c \
	core/api/types.c \
	core/api/write.c

# Among the sources, this would have everything linked as C++, whose runtime is slow to load.
core/base/shortest.lo: $(srcdir)/core/base/shortest.cpp $(srcdir)/core/base/shortest.h
	$(AM_V_CC)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(CC) -I$(srcdir)/core $(DRAGONBOX_CFLAGS) $(CPPFLAGS) \
		-std=c++17 -fno-exceptions -fno-rtti -fvisibility=hidden -DNDEBUG $(CFLAGS) -c -o $@ $<

# What programs link besides: the part of core/os that the library must do without.
noinst_LTLIBRARIES += core/libprogram.la
core_libprogram_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core

if WINDOWS
core_libcore_la_SOURCES += core/os/windows/files.c core/os/windows/names.c core/os/windows/system.c core/os/unwatched.c
core_libprogram_la_SOURCES = core/os/windows/process.c core/os/windows/program.c
program_flags = -Wl,--stack,8388608
core_libprogram_la_LIBADD = -lshell32
program_parts = core/libprogram.la core/manifest.o
core/manifest.o: $(srcdir)/core/os/windows/program.manifest
	$(AM_V_GEN)echo '1 24 "$<"' | $(WINDRES) -o $@
CLEANFILES += core/manifest.o
else
core_libcore_la_SOURCES += core/os/posix/files.c core/os/posix/system.c
core_libprogram_la_SOURCES = core/os/posix/jobserver.c core/os/posix/program.c
program_parts = core/libprogram.la
if DARWIN
core_libcore_la_SOURCES += core/os/posix/darwin.c core/os/unwatched.c
else
core_libcore_la_SOURCES += core/os/posix/linux.c
endif
endif

# CURRENT:REVISION:AGE. The interface only grows, so the first and the last rise together.
lib_LTLIBRARIES = liborograph.la
liborograph_la_SOURCES =
liborograph_la_LIBADD = core/libcore.la
liborograph_la_LDFLAGS = -version-info 2:0:2 -no-undefined

# A cache's keys cover the code that resamples and masks, wherever that is linked.
core_code = $(sort $(wildcard $(srcdir)/core/compute/*.[ch] $(srcdir)/core/cache/*.[ch] $(srcdir)/core/plan/*.[ch] \
	$(srcdir)/core/graph/*.[ch] $(srcdir)/core/include/orograph/*.h))
core/build_id.h: $(core_code)
	$(AM_V_GEN)$(MKDIR_P) core && echo "#define BUILD_ID \"$$(cat $^ | cksum)\"" >$@
$(core_libcore_la_OBJECTS): | core/build_id.h
CLEANFILES += core/build_id.h

# These find the installation from their own place, so that it can be moved.
pkgconfig_DATA = orograph.pc liborograph.pc
cmakedir = $(libdir)/cmake/orograph
cmake_DATA = orograph-config.cmake orograph-config-version.cmake
orograph.pc liborograph.pc orograph-config.cmake orograph-config-version.cmake: %: $(srcdir)/core/%.in Makefile
	$(AM_V_GEN)way() { $(REALPATH) -ms --relative-to="$$1" "$$2"; }; sed \
		-e 's|@[V]ERSION@|$(VERSION)|; s|@[F]LOAT_CFLAGS@|$(FLOAT_CFLAGS)|' \
		-e "s|@TO_HEADERS@|$$(way '$(pkgconfigdir)' '$(includedir)')|" \
		-e "s|@TO_PLUGINS@|$$(way '$(pkgconfigdir)' '$(plugindir)')|" \
		-e "s|@TO_LIBRARY@|$$(way '$(pkgconfigdir)' '$(libdir)')|" \
		-e "s|@CMAKE_TO_HEADERS@|$$(way '$(cmakedir)' '$(includedir)')|" \
		-e "s|@CMAKE_TO_LIBRARY@|$$(way '$(cmakedir)' '$(libdir)')|" \
		-e "s|@CMAKE_TO_PLUGINS@|$$(way '$(cmakedir)' '$(plugindir)')|" \
		-e "s|@TO_PROGRAM@|$$(way '$(cmakedir)' '$(bindir)')|" $< >$@
CLEANFILES += orograph.pc liborograph.pc orograph-config.cmake orograph-config-version.cmake

# The program finds the source's graphs through this link while it is not installed.
all-local: source include/stamp python-package plugins/index.stamp
source:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)' $@

# The headers, laid out as they are installed.
include/stamp: Makefile $(srcdir)/core/include/orograph/kit $(srcdir)/plugins/kit/include/orograph/kit
	$(AM_V_GEN)rm -rf include && $(MKDIR_P) include/orograph/kit
	@cd include/orograph && $(LN_S) $(pkginclude_HEADERS:%='$(abs_srcdir)/%') .
	@cd include/orograph/kit && $(LN_S) $(kit_headers:$(srcdir)/%='$(abs_srcdir)/%') .
	@touch $@
clean-headers:
	rm -rf include

# A cross-compiled program cannot run here. Without an index it opens every module.
plugins/index.stamp: orograph$(EXEEXT)
if !CROSS
	$(AM_V_GEN)rm -f plugins/.libs/index && ./orograph plugin index plugins/.libs
endif
	@touch $@
CLEANFILES += source plugins/index.stamp

install-data-local: install-modules plugins/index.stamp
if !CROSS
	rm -f '$(DESTDIR)$(plugindir)/index'
	./orograph plugin index '$(DESTDIR)$(plugindir)'
endif

uninstall-local: uninstall-modules
clean-local: clean-headers clean-modules clean-python

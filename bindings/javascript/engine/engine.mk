# Builds engine.js, engine.wasm and the plugins in the current folder, with Emscripten on PATH.
# tools/packaging/web.sh sets srcdir, VERSION and `sources`, where the libraries are unpacked.
# configure has nothing to find out here, and each of its trials would take a second.

.DEFAULT_GOAL = all
.DELETE_ON_ERROR:
vpath %.c $(srcdir)

here = $(srcdir)/bindings/javascript/engine
FLOAT_CFLAGS := $(shell sed -n 's/^AC_SUBST(\[FLOAT_CFLAGS\], \["\(.*\)"\])$$/\1/p' $(srcdir)/configure.ac)

# No relaxed SIMD, whose results differ between machines.
CC = emcc -Wno-version-check
CFLAGS = -O3 -msimd128 -fPIC -sSUPPORT_LONGJMP=wasm
AR = llvm-ar
ARFLAGS = cr
RANLIB = llvm-ranlib
MKDIR_P = mkdir -p

# emcc itself takes longer to start than clang needs for most files.
clang := $(shell command -v ccache) clang $(shell $(CC) $(CFLAGS) --cflags)

include $(here)/libraries.mk

COMPILE = $(clang) $(if $(filter %.c,$<),-std=c11) -Wall -Wextra $(FLOAT_CFLAGS) -fvisibility=hidden -D_GNU_SOURCE \
	-I$(srcdir)/core/include -I$(srcdir)/plugins/kit/include -I$(srcdir)/plugins $(library_includes)

# The plugins are those of every other build. They take libxml2, Jansson and xxHash from the engine.
MODULE_ENDING = .wasm
MODULE_LDFLAGS = -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_orograph_plugin
PNG_LIBS = libraries/libpng.a
ZLIB_LIBS = libraries/libz.a
include $(srcdir)/plugins/modules.mk
$(modules): | $(PNG_LIBS) $(ZLIB_LIBS)

engine_sources = $(filter-out editor/server/http.c editor/server/main.c,$(call sources_in,\
	core/*/*.c $(patsubst %,core/os/posix/%.c,files system emscripten) editor/server/*.c \
	cli/describe.c cli/json.c cli/library_json.c bindings/javascript/engine/*.c))
engine_objects = $(engine_sources:%.c=objects/%.o) objects/core/base/shortest.o
-include $(engine_objects:.o=.d)

# No cache folder outlasts the engine, so its keys need not tell builds apart.
core/build_id.h:
	$(MKDIR_P) $(@D) && echo '#define BUILD_ID "wasm"' >$@

# src/worker/files.ts mounts the installation at the same place.
home = /.orograph
objects/%.o: %.c $(srcdir)/configure.ac | core/build_id.h
	@$(MKDIR_P) $(@D)
	$(COMPILE) $(optimizing) -I. -I$(srcdir) -I$(srcdir)/core -DPACKAGE_VERSION='"$(VERSION)"' -DPROGRAM_FOLDER='"$(home)"' \
		-DLIBRARY_FOLDER='"$(home)"' -DPLUGIN_FOLDER='"$(home)/plugins"' -DGRAPH_FOLDER='"$(home)/graphs"' \
		-DHEADER_FOLDER='"$(home)/include"' -MMD -MP -c -o $@ $<
objects/%.o: $(srcdir)/%.cpp
	@$(MKDIR_P) $(@D)
	$(COMPILE) -std=c++17 -fno-exceptions -fno-rtti -I$(srcdir)/core $(addprefix -isystem ,$(wildcard /usr/include/dragonbox-*)) \
		-MMD -MP -c -o $@ $<

# What handles no samples is made small, since it is fetched before the first picture.
optimizing = $(if $(filter core/compute/% core/kit/% editor/server/ports,$*),,-Oz)
# So are these plugins, which spend little time on samples.
$(foreach part,files/export files/write carve/roads paths rules,plugins/objects/baseline/plugins/$(part)/%.o): baseline_flags = -Os

$(engine_objects) $(module_objects): | $(library_headers)

# With the plugins named, all that they import is kept. Without DYNAMIC_EXECUTION none of them can
# bring JavaScript of its own.
engine.js: $(engine_objects) $(addprefix libraries/,iconv.o libxml2.a libjansson.a libxxhash.a) $(modules) $(here)/exports
	$(CC) $(CFLAGS) -o $@ $(filter-out %/exports,$^) -lnodefs.js --no-entry -nostdlib++ -sAUTO_NATIVE_LIBRARIES=0 \
		-sMAIN_MODULE=2 -sAUTOLOAD_DYLIBS=0 -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=@$(here)/exports \
		-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sINITIAL_MEMORY=32MB \
		-sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker,node -sINCOMING_MODULE_JS_API=instantiateWasm \
		-sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,wasmExports

.PHONY: all
all: engine.js $(kit_archive)
	@echo $(modules) >modules

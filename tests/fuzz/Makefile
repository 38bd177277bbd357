# Builds the fuzzers without Autotools, which alone would take longer. tests/fuzz/run calls it from
# the top of the source.
out = build-fuzz
libraries = libxml-2.0 libxxhash libpng zlib jansson gdal

CC = clang
SANITIZE = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# Clang lacks the macro by which the core knows to guard its scratch memory.
CPPFLAGS := -I. -Icore/include -Icore -Iplugins/kit/include -Iplugins -Ieditor -I$(out) $(shell pkg-config --cflags $(libraries)) -D_GNU_SOURCE \
	-D__SANITIZE_ADDRESS__ $(foreach name,PACKAGE_VERSION PROGRAM_FOLDER LIBRARY_FOLDER PLUGIN_FOLDER GRAPH_FOLDER HEADER_FOLDER,-D$(name)='"no-$(name)"')
CFLAGS = -std=c11 -O1 -gline-tables-only -fPIC -fvisibility=hidden -ffp-contract=off $(SANITIZE) -fsanitize=fuzzer-no-link
LDLIBS := -Wl,--as-needed $(shell pkg-config --libs $(libraries)) -lm

objects = $(patsubst %.c,$(out)/objects/%.o,$(wildcard $(1)))
modules = $(patsubst %,$(out)/%.so,files png vector geojson nodes surveys brush landforms)
targets = $(patsubst tests/fuzz/targets/%.c,$(out)/%,$(wildcard tests/fuzz/targets/*.c))
kit = $(call objects,core/kit/*.c)
engine = $(kit) $(out)/objects/shortest.o $(call objects,$(patsubst %,core/%/*.c,base plugin graph compute io cache plan) \
	core/os/posix/[flsw]*.c tests/fuzz/common/input.c)

$(targets): $(out)/%: $(out)/objects/tests/fuzz/targets/%.o $(engine) | $(modules)
	$(CC) $(SANITIZE) -fsanitize=fuzzer $(WRAP:%=-Wl,--wrap=%) -o $@ $^ $(LDLIBS)
$(filter-out $(out)/requests,$(targets)): $(call objects,tests/fuzz/common/*.c)
$(out)/graph: WRAP = is_file read_file
$(out)/splice: WRAP = die
$(out)/pin: WRAP = XXH3_64bits_withSeed
$(out)/pin: $(call objects,$(patsubst %,plugins/pins/%.c,record index geometry))
$(out)/requests: WRAP = os_open os_rename os_remove orograph_observe
$(out)/requests: $(call objects,plugins/kit/records.c core/api/*.c plugins/filters/expr/*.c plugins/filters/raster.c \
	plugins/rules/place.c plugins/surface/normals.c cli/describe.c cli/json.c cli/library_json.c \
	$(filter-out %/http.c %/main.c,$(wildcard editor/server/*.c)))

$(out)/surveys.so: $(call objects,tests/fuzz/surveys.c $(filter-out %/module.c,$(wildcard plugins/gdal/*.c)))
$(out)/surveys.so: MODULE_WRAP = admit_source
$(out)/brush.so: $(call objects,plugins/brush/*.c)
$(out)/landforms.so: $(call objects,plugins/landforms/*.c)
$(out)/nodes.so: $(call objects,tests/fuzz/nodes.c plugins/filters/expr/*.c plugins/filters/raster.c)
$(out)/files.so: $(call objects,plugins/files/module.c \
	$(patsubst %,plugins/files/%/*.c,read write esri tiff codecs))
$(out)/png.so: $(call objects,$(patsubst %,plugins/files/%.c,png/module png/probe png/load png/write \
	png/encoder png/deflate_zlib codecs/strips))
$(out)/vector.so: $(call objects,$(patsubst %,plugins/vector/%.c,module read streets svg text csv/*))
$(out)/geojson.so: $(call objects,$(patsubst %,plugins/vector/%.c,geojson/* text))
$(modules): $(kit) $(out)/common.a
	$(CC) $(SANITIZE) $(MODULE_WRAP:%=-Wl,--wrap=%) -shared -o $@ $(filter %.o,$^) $(out)/common.a $(LDLIBS)
$(out)/common.a: $(call objects,plugins/common/*.c plugins/kit/*.c)
	rm -f $@ && $(AR) rcs $@ $^

$(out)/objects/core/cache/keys.o: $(out)/core/build_id.h
$(out)/core/build_id.h:
	mkdir -p $(@D) && echo '#define BUILD_ID "none"' >$@

$(out)/objects/shortest.o: core/base/shortest.cpp
	@mkdir -p $(@D)
	$(CC) -Icore $(addprefix -isystem,$(wildcard /usr/include/dragonbox-*)) -std=c++17 -fno-exceptions -O1 -c -o $@ $<

$(out)/objects/%.o: %.c tests/fuzz/Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(shell find $(out) -name '*.d' 2>/dev/null)

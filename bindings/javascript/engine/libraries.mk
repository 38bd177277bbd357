# The libraries, from their sources, with only the parts that orograph calls.

xml = $(sources)/libxml2
png = $(sources)/libpng1.6
zlib = $(sources)/zlib
jansson = $(sources)/jansson/src
xxhash = $(sources)/xxhash

# zlib and its callers must agree on the size of an offset.
library_includes = -DZ_HAVE_UNISTD_H $(addprefix -isystem ,libraries/include $(xml)/include $(png) $(zlib) $(jansson) $(xxhash))
library_headers = $(addprefix libraries/include/,config.h libxml/xmlversion.h pnglibconf.h jansson_config.h \
	jansson_private_config.h)
library_objects = $(patsubst $(sources)/%.c,libraries/%.o,$(1))

libraries/libxml2.a: $(call library_objects,$(patsubst %,$(xml)/%.c,SAX2 buf chvalid dict encoding entities error \
	globals hash list parser parserInternals threads tree uri valid xmlIO xmlmemory xmlstring))
libraries/libpng.a: $(call library_objects,$(filter-out %/pngtest.c,$(wildcard $(png)/png*.c)))
libraries/libz.a: $(call library_objects,$(filter-out $(zlib)/gz%,$(wildcard $(zlib)/*.c)))
libraries/libjansson.a: $(call library_objects,$(wildcard $(jansson)/*.c))
libraries/libxxhash.a: $(call library_objects,$(xxhash)/xxhash.c)

libraries/%.a:
	rm -f $@ && $(AR) $(ARFLAGS) $@ $^

libraries/%.o: $(sources)/%.c $(here)/libraries.mk | $(library_headers)
	@$(MKDIR_P) $(@D)
	$(clang) $(library_flags) -w $(library_includes) -c -o $@ $<
libraries/libxml2.a: library_flags = -Oz -DHAVE_CONFIG_H -Diconv_open=open_decoder -Diconv=run_decoder -Diconv_close=close_decoder
libraries/libjansson.a: library_flags = -Oz -DHAVE_CONFIG_H
libraries/libxxhash.a: library_flags = -O2 -DXXH_NO_INLINE_HINTS=1
libraries/libpng.a: library_flags = -Os -fvisibility=hidden
libraries/libz.a: library_flags = -O2 -fvisibility=hidden

# The C library's iconv, less the encodings of East Asia, which decoding.c takes from the host.
system = $(shell em-config EMSCRIPTEN_ROOT)/system/lib
libraries/iconv.o:
	@$(MKDIR_P) $(@D)
	sed -E '/^#include "(jis0208|gb18030|big5|hkscs|ksc|revjis)\.h"/d; /^"[a-z0-9\\]*\\3[2-5][0-7]"$$/d' \
		$(system)/libc/musl/src/locale/iconv.c >libraries/iconv.c
	$(clang) -Os -w -c -o $@ libraries/iconv.c -I$(system)/pthread \
		$(addprefix -I$(system)/libc/musl/,arch/emscripten arch/generic src/internal src/include src/locale)

libraries/include/config.h libraries/include/jansson_private_config.h:
	@$(MKDIR_P) $(@D)
	printf '#define HAVE_%s_H 1\n' CTYPE ERRNO FCNTL LIMITS STDARG STDINT STDLIB STRING SYS_STAT TIME UNISTD >$@
	echo '#define ICONV_CONST' >>$@

libraries/include/libxml/xmlversion.h: $(xml)/include/libxml/xmlversion.h.in
	@$(MKDIR_P) $(@D)
	sed -E 's/@WITH_(ICONV|PUSH)@/1/; s/@WITH_[A-Z0-9_]+@/0/; s/@LIBXML_VERSION_NUMBER@/20900/' $< >$@

libraries/include/pnglibconf.h: $(png)/scripts/pnglibconf.h.prebuilt
	@$(MKDIR_P) $(@D)
	cp $< $@

# Debian's own holds nothing that depends on the processor.
libraries/include/jansson_config.h: /usr/include/jansson_config.h
	@$(MKDIR_P) $(@D)
	cp $< $@

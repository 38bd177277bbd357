# Builds the modules that each family's module.mk declares, with
#
#   $(call module,NAME,SOURCES,VARIANTS,LIBRARIES)
#
# SOURCES are patterns within plugins/. Each of the VARIANTS is the same sources again, as
# NAME.avx2.so or NAME.avx512.so, and the host picks a file after checking the CPU. Every module
# takes what it uses of the kit, and of common/, which is not installed.

module_folder = plugins/.libs
kit_sources = core/kit/*.c plugins/kit/*.c
modules :=
module_objects :=

baseline_flags =
avx2_flags = $(AVX2_CFLAGS)
avx512_flags = $(AVX512_CFLAGS)

sources_in = $(patsubst $(srcdir)/%,%,$(sort $(wildcard $(addprefix $(srcdir)/,$(1)))))
objects_for = $(patsubst %.c,plugins/objects/$(1)/%.o,$(call sources_in,$(2)))

define instruction_set
plugins/objects/$(1)/%.o: %.c
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_CC)$$(COMPILE) $$(MODULE_CFLAGS) $$($(1)_flags) -fPIC -MMD -MP -c -o $$@ $$<
plugins/objects/$(1)/kit.a: $(call objects_for,$(1),$(kit_sources))
plugins/objects/$(1)/common.a: $(call objects_for,$(1),plugins/common/*.c)
module_objects += $(call objects_for,$(1),$(kit_sources) plugins/common/*.c)
endef
$(foreach set,baseline $(VARIANTS),$(eval $(call instruction_set,$(set))))

plugins/objects/%.a:
	$(AM_V_AR)rm -f $@ && $(AR) $(ARFLAGS) $@ $^ && $(RANLIB) $@

# FILE, INSTRUCTION SET, SOURCES, LIBRARIES
define module_file
$(1): $(call objects_for,$(2),$(3)) plugins/objects/$(2)/common.a plugins/objects/$(2)/kit.a
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_CCLD)$$(CC) $$(CFLAGS) $$(MODULE_LDFLAGS) $$(LDFLAGS) -o $$@ $$^ $(4) $$(XML_LIBS) $$(LIBICONV) -lm
modules += $(1)
module_objects += $(call objects_for,$(2),$(3))
endef

module = $(foreach set,baseline $(filter $(3),$(VARIANTS)),$(eval $(call module_file,\
	$(module_folder)/$(1)$(patsubst .baseline,,.$(set))$(MODULE_ENDING),$(set),$(addprefix plugins/,$(2)),$(4))))

include $(wildcard $(srcdir)/plugins/*/module.mk)
-include $(sort $(module_objects:.o=.d))

# Outside plugins link the kit from beside the modules.
kit_archive = $(module_folder)/liborograph-kit.a
kit_headers = $(wildcard $(srcdir)/core/include/orograph/kit/*.h $(srcdir)/plugins/kit/include/orograph/kit/*.h)
$(kit_archive): plugins/objects/baseline/kit.a
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@

.PHONY: modules install-modules uninstall-modules clean-modules
modules: $(modules)
plugins/index.stamp: $(modules) $(kit_archive)

install-modules: $(modules) $(kit_archive)
	$(MKDIR_P) '$(DESTDIR)$(plugindir)' '$(DESTDIR)$(pkgincludedir)/kit'
	$(INSTALL_DATA) $(kit_archive) '$(DESTDIR)$(plugindir)'
	$(INSTALL_DATA) $(kit_headers) '$(DESTDIR)$(pkgincludedir)/kit'
	$(INSTALL_PROGRAM) $(modules) '$(DESTDIR)$(plugindir)'

uninstall-modules:
	rm -f $(foreach file,$(notdir $(modules) $(kit_archive)) index,'$(DESTDIR)$(plugindir)/$(file)')
	rm -f $(foreach file,$(notdir $(kit_headers)),'$(DESTDIR)$(pkgincludedir)/kit/$(file)')

clean-modules:
	rm -rf plugins/objects $(module_folder)

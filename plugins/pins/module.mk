$(call module,pins,pins/*.c,,$(XXHASH_LIBS))
plugins/objects/baseline/plugins/pins/record.o: MODULE_CFLAGS += $(XXHASH_CFLAGS)

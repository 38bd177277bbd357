$(call module,rivers,rivers/*.c rivers/*/*.c,avx2)

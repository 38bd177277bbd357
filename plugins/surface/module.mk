$(call module,surface,surface/*.c,avx2)

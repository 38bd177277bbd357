$(call module,ground,ground/*.c,avx2 avx512)

$(call module,ground,ground/*.c ground/*/*.c,avx2 avx512)

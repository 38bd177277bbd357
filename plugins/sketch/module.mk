$(call module,sketch,sketch/*.c,avx2 avx512)

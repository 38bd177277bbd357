$(call module,filters,filters/*.c filters/*/*.c,avx2 avx512)

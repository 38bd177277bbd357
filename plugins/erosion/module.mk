$(call module,erosion,erosion/*.c erosion/*/*.c,avx2 avx512)

$(call module,landforms,landforms/*.c,avx2 avx512)

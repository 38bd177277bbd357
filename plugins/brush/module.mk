$(call module,brush,brush/*.c,avx2)

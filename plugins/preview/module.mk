$(call module,preview,preview/*.c,avx2)

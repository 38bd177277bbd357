$(call module,roads,roads/*.c roads/*/*.c,avx2)

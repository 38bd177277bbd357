$(call module,carve,carve/*.c carve/*/*.c,avx2)

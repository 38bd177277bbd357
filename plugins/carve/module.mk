$(call module,carve,carve/*.c,avx2)

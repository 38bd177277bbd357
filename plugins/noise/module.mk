$(call module,noise,noise/*.c,avx2 avx512)

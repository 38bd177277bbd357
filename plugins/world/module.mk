$(call module,world,world/*.c world/*/*.c ground/noise.c,avx2)

$(call module,world,world/*.c world/*/*.c,avx2)

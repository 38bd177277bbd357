$(call module,mesh,mesh/*.c mesh/*/*.c)

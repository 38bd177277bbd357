$(call module,surface,surface/*.c surface/*/*.c,avx2)

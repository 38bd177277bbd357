$(call module,rules,rules/*.c)

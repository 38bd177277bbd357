$(call module,paths,paths/*.c paths/*/*.c)

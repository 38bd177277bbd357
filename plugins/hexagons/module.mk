$(call module,hexagons,hexagons/*.c,avx2)

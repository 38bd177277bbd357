$(call module,voronoi,voronoi/*.c,avx2)

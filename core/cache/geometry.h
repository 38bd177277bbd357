/* Meshes, paths, points and cells, as far as the host must understand them. */
#ifndef CACHE_GEOMETRY_H
#define CACHE_GEOMETRY_H

#include "cache/archive.h"

/* Saves or loads one, with all that it points to. Loading fails unless a node can rely on it. */
void archive_geometry(archive *file, uint32_t type, const void **geometry);

/* A copy of all of it, or NULL for want of memory. */
const void *copy_geometry(uint32_t type, const void *geometry, owner *memory);

#endif

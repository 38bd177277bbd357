/* Meshes, paths, points and cells, as far as the host must understand them. */
#ifndef CACHE_GEOMETRY_H
#define CACHE_GEOMETRY_H

#include "cache/archive.h"

/* Replaces a node's result with a copy of its struct in this host's layout. Gives what is wrong
 * with it, as geometry_fault does. */
const char *adopt_geometry(uint32_t type, const void **geometry);

/* Saves or loads one, with all that it points to. Loading fails unless a node can rely on it. */
void archive_geometry(archive *file, uint32_t type, const void **geometry);

/* A copy of all of it, or NULL for want of memory. */
const void *copy_geometry(uint32_t type, const void *geometry, owner *memory);

#endif

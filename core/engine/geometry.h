/* Meshes, paths, points and cells, as far as the host must understand them. */
#ifndef ENGINE_GEOMETRY_H
#define ENGINE_GEOMETRY_H

#include "engine/archive.h"

/* Replaces a node's result with a copy of its struct in this host's layout. Gives what is wrong
 * with it, as geometry_fault does. */
const char *adopt_geometry(uint32_t type, const void **geometry);

/* Saves or loads one, with all that it points to. Loading fails unless a node can rely on it. */
void archive_geometry(archive *file, uint32_t type, const void **geometry);

#endif

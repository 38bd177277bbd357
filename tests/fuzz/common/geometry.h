#ifndef FUZZ_GEOMETRY_H
#define FUZZ_GEOMETRY_H

#include <stdint.h>

/* Reads all of an oro_mesh, oro_paths, oro_points or oro_cells, and requires what a node relies on
 * to stay within its arrays. */
void use_geometry(uint32_t type, const void *geometry);

#endif

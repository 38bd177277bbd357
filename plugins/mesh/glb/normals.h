/* glTF takes a normal map as relative to the mesh's own normals and tangents. Those stay true to
 * its faces, so an importer that works them out again, as Unreal's does, shades it the same. */
#ifndef MESH_GLB_NORMALS_H
#define MESH_GLB_NORMALS_H

#include "mesh/mesh.h"

/* The triangles under one normal map. */
typedef struct shaded_surface shaded_surface;

/* All results are in scratch memory. */

/* The mesh's own, or else the mean of its faces'. */
const float *vertex_normals(oro_node *node, const oro_mesh *mesh);

/* Four numbers a vertex: east along the surface, and a 1 that makes the map's green north. */
const float *eastward_tangents(oro_node *node, const float *normals, int64_t count);

const shaded_surface *surface_under(oro_node *node, const oro_mesh *mesh, const float *normals,
                                    part_list parts, const oro_texture *texture);

/* Turns a rectangle of the map, whose rows are `stride` bytes apart, from the world's axes into
 * those of the surface at each pixel. */
void to_tangent_space(oro_node *node, const shaded_surface *surface, oro_rect rect, uint8_t *pixels,
                      int64_t stride);

#endif

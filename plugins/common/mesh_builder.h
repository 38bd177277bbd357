/* Builds a mesh of one material. */
#ifndef COMMON_MESH_BUILDER_H
#define COMMON_MESH_BUILDER_H

#include <orograph/kit/array.h>

typedef struct {
    oro_node *node; /* its grid's origin is the mesh's */
    const oro_material *material;
    ARRAY(float) positions, normals, uvs;
    ARRAY(uint32_t) indices;
} mesh_builder;

/* Translucent, and named "water". */
extern const oro_material water_material;

/* Where a place will lie once it is a vertex, which is rounded to floats. */
oro_point mesh_rounded(const mesh_builder *builder, oro_point at);

/* Returns the vertex's number. `normal` has z up, as `at` has. */
uint32_t mesh_vertex(mesh_builder *builder, oro_point at, oro_point normal, double u, double v);

/* Counter-clockwise on a north-up map. */
void mesh_triangle(mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Drops the triangles whose centers lie outside an area, which has its west and north sides but not
 * the others, so that the meshes of neighboring areas meet. */
void mesh_keep_within(mesh_builder *builder, oro_box area);

const oro_mesh *mesh_finish(mesh_builder *builder);

#endif

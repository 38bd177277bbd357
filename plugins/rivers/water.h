/* Builds a mesh of water, with a translucent material named "water". */
#ifndef RIVERS_WATER_H
#define RIVERS_WATER_H

#include <orograph/kit/array.h>

typedef struct {
    oro_node *node; /* its grid's origin is the mesh's */
    ARRAY(float) positions, normals, uvs;
    ARRAY(uint32_t) indices;
} water_builder;

/* Where a place will lie once it is a vertex, which is rounded to floats. */
oro_point water_rounded(const water_builder *water, oro_point at);

/* Returns the vertex's number. `normal` has z up, as `at` has. */
uint32_t water_vertex(water_builder *water, oro_point at, oro_point normal, double u, double v);

/* Counter-clockwise on a north-up map. */
void water_triangle(water_builder *water, uint32_t a, uint32_t b, uint32_t c);

const oro_mesh *water_finish(water_builder *water);

#endif

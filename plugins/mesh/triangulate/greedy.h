/* Greedy insertion, in one and two dimensions: add the sample that is furthest from the surface,
 * until none is too far (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and
 * Height Fields"). */
#ifndef MESH_GREEDY_H
#define MESH_GREEDY_H

#include "mesh/triangulate/delaunay.h"

/* Samples 0 to `cells` of a row or column. */
typedef struct {
    const float *heights;
    int64_t step;
    int32_t cells;
} profile;

/* Adds to the samples flagged in `kept`, which include both ends, until the line through them is
 * within max_error of all. Returns how many it added. A larger error adds a subset. */
int32_t refine_profile(profile line, double max_error, uint8_t *kept);

/* Does the same for the samples inside a triangulation, and leaves its rim as it is. `progress`
 * is what to report while at it. */
void refine_surface(delaunay *mesh, oro_view heights, double max_error, double progress);

#endif

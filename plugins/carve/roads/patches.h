/* The roadway as convex patches, which may overlap. */
#ifndef CARVE_PATCHES_H
#define CARVE_PATCHES_H

#include "roads.h"

enum { MOST_PATCH_CORNERS = 6, LONGEST_PATCH = 32 /* steps */ };

typedef struct {
    oro_point at;
    oro_point slope; /* the rise toward x and toward y */
    double u, v;
} patch_corner;

typedef struct {
    patch_corner corners[MOST_PATCH_CORNERS]; /* counter-clockwise on a north-up map */
    int32_t count, storey;
    double rank; /* of two that overlap, the higher stays whole */
    bool is_on_ground;
} patch;

typedef ARRAY(patch) patch_list;

/* Those of all strokes that come near an area. */
patch_list lay_patches(const earthworks *e, oro_node *node, box area);

static inline box box_of_corners(const patch_corner *corners, int32_t count)
{
    box around = box_around(corners->at, corners->at, 0);
    for (int32_t k = 1; k < count; k++)
        around = box_union(around, box_around(corners[k].at, corners[k].at, 0));
    return around;
}

/* Twice the area; positive if they go counter-clockwise. */
static inline double area_of_corners(const patch_corner *corners, int32_t count)
{
    double area = 0;
    for (int32_t k = 2; k < count; k++)
        area -= side_of(corners[0].at, corners[k - 1].at, corners[k].at);
    return area;
}

#endif

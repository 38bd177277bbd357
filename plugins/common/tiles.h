/* Planes of samples on a lattice, worked out in square tiles that the host keeps. A sample belongs
 * to one tile, so it is the same for every window that asks for it. */
#ifndef COMMON_TILES_H
#define COMMON_TILES_H

#include "common/patch.h"

/* The first and last columns and rows that a lattice has. */
typedef struct {
    int64_t west, north, east, south;
} sample_bounds;

#define NO_BOUNDS ((sample_bounds){INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX})

/* The samples within bounds that are nearest to a rectangle's. */
oro_rect nearest_within(sample_bounds bounds, oro_rect rect);

typedef struct {
    int32_t side;
    int32_t offset; /* where sample 0 lies in tile 0 */
    sample_bounds bounds;
} tile_layout;

/* The tiles that have the samples nearest to a rectangle's. */
oro_rect tiles_over(tile_layout layout, oro_rect rect);

oro_rect samples_of_tile(tile_layout layout, oro_tile_id id);

/* Gives each plane of `tile`, as a patch that has at least those samples. */
typedef void plane_maker(const void *self, oro_node *node, int32_t level, patch tile, patch *into);

typedef struct {
    int32_t purpose, level; /* of its oro_tile_ids */
    int32_t count;
    tile_layout layout;
    plane_maker *make;
    const void *self;
} tiled_planes;

/* Sets `into` to copies of the planes where `model` lies, which is on their lattice. Past the
 * bounds the nearest sample repeats. */
void read_tiled_planes(oro_node *node, tiled_planes from, patch model, patch *into);

#endif

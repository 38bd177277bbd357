/* Parts of a step's rasters, computed when first asked for and kept while there is room. They serve
 * where keeping a whole raster cannot: windows, shards, and past the edge of an endless world. */
#ifndef COMPUTE_TILES_H
#define COMPUTE_TILES_H

#include "compute/step.h"

/* Computes a rectangle within a step's grid into a view for each output. */
typedef void block_maker(step *maker, oro_rect rect, const oro_view *into);

typedef enum {
    TILES_READ,
    TILES_BUSY,   /* another thread is computing a part, and the caller would not wait */
    TILES_NO_ROOM /* there is no memory for them */
} tiles_outcome;

/* Copies a rectangle within the grid from tiles, having `make` compute what they lack. */
tiles_outcome read_tiles(result *raster, oro_rect rect, oro_view into, block_maker *make,
                         bool may_wait);

#endif

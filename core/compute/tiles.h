/* Parts of a step's rasters, computed when first asked for and kept while there is room. They serve
 * where keeping a whole raster cannot: windows, shards, and past the edge of an endless world. */
#ifndef COMPUTE_TILES_H
#define COMPUTE_TILES_H

#include "compute/step.h"

/* Computes a rectangle within a step's grid into a view for each output. */
typedef void block_maker(step *maker, oro_rect rect, const oro_view *into);

/* Copies a rectangle within the grid from tiles, having `make` compute what they lack. False, with
 * nothing done, if there is no memory for them. */
bool read_tiles(result *raster, oro_rect rect, oro_view into, block_maker *make);

#endif

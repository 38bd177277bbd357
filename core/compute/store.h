/* Rasters that exist whole: made so by a node, kept by the plan, or taken from the cache. */
#ifndef COMPUTE_STORE_H
#define COMPUTE_STORE_H

#include "compute/evaluation.h"

/* Points a view at a rectangle, if all of that is in memory. */
bool store_view(const result *raster, oro_rect rect, oro_view *view);

/* Copies a rectangle, if all of that is stored. */
bool store_read(const result *raster, oro_rect rect, oro_view into);

/* Takes samples that cover the raster's grid. */
void store_adopt(result *raster, const float *samples);

/* Where to compute a rectangle of a store that is being filled, and what to call then. */
oro_view store_place(const result *raster, oro_rect rect);
void store_filled(const result *raster, oro_rect rect, oro_view filled);

/* Where rasters go that do not fit in memory. */
const char *spill_folder(const evaluation *run);

/* Closes the file of a spilled raster. Memory goes with its step's. */
void store_close(result *raster);

#endif

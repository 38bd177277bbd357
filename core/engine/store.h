/* Rasters that exist whole: made so by a node, kept by the plan, or taken from the cache. */
#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include "engine/step.h"

/* Points a view at a rectangle, if all of that is in memory. */
bool store_view(const result *raster, oro_rect rect, oro_view *view);

/* Copies a rectangle, if all of that is stored. */
bool store_read(const result *raster, oro_rect rect, oro_view into);

/* Takes samples that cover the raster's grid. */
void store_adopt(result *raster, const float *samples);

/* Computes and stores a step's wanted rasters: in memory, or in a file if that is short. */
void store_keep(step *maker);

/* Closes the file of a spilled raster. Memory goes with its step's. */
void store_close(result *raster);

/* Sets a raster's low and high. */
void measure_range(result *raster);

#endif

/* Passes over a whole raster: to store it, or to find its range. */
#ifndef PLAN_KEEP_H
#define PLAN_KEEP_H

#include "compute/step.h"

/* Computes and stores a step's wanted rasters: in memory, or in a file if that is short. */
void keep_rasters(step *maker);

/* Sets a raster's low and high. */
void measure_range(result *raster);

#endif

/* Octaves of noise over a small rectangle, for much less than noise_at on every sample. */
#ifndef FILTERS_DISPLACEMENT_H
#define FILTERS_DISPLACEMENT_H

#include "sampler.h"
#include <orograph/kit/fbm.h>

/* Fills `out`, without gaps, for a rectangle of at most SAMPLER_TILE a side. Octaves that are
 * shorter than the grid's spacing are left out, except the first. */
void noise_displacement(const fbm *noise, const oro_grid *grid, oro_rect rect, float *out);

#endif

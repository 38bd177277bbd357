/* Octaves of gradient noise where a warp or a turn has taken the samples off the grid. */
#ifndef NOISE_OFF_GRID_H
#define NOISE_OFF_GRID_H

#include "places.h"

/* Adds an octave that reaches at most `peak` to each sample of `sum`. A patch's octaves come in
 * order, with the same `places`. */
void add_off_grid(const patch *samples, const patch_octave *octave, float peak, lead_places *places,
                  float *sum);

#endif

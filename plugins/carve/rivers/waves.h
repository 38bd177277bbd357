/* An octave of noise_at over a block. Rows between the same two lines of its lattice share most of
 * the work. */
#ifndef CARVE_WAVES_H
#define CARVE_WAVES_H

#include "carve/carve.h"
#include <orograph/kit/noise.h>

/* A noise_cut for each column. */
typedef struct {
    float *heights, *souths;
} wave_line;

typedef struct {
    noise_seeding seeding;
    double per_meter;
    uint32_t *cells; /* by column, as a noise_place has them */
    float *fractions;
    wave_line upper, lower;
    double line; /* the number of the upper one; NaN before the first row */
} wave;

/* It lies in scratch memory. */
wave wave_over(const canvas *on, uint64_t seed, double length);

/* Makes the lines those around a row. */
noise_blend move_to_row(const canvas *on, wave *w, int32_t row);

#endif

/* One octave of gradient noise, in two ways that give the same bits. */
#ifndef NOISE_GRADIENT_H
#define NOISE_GRADIENT_H

#include "panel.h"

/* One octave over one panel. */
typedef struct sweep sweep;

/* Readies an octave that reaches at most `peak`, in scratch memory. */
const sweep *start_sweep(const panel *p, const lattice *octave, const panel_cells *cells,
                         float peak);

/* Adds it to the strip that starts at the panel's column x. */
void add_gradient_strip(const sweep *s, int32_t x, strip *sum);

/* Adds it at up to PANEL_WIDTH positions, in meters, which takes many times as long. */
void add_gradient_points(const lattice *octave, float peak, const double *x, const double *y,
                         int32_t count, float *sum);

#endif

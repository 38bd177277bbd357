/* One octave of gradient noise, on the grid. off_grid.h gives it anywhere. */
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

#endif

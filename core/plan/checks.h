/* What must hold of a step once its node has prepared it. Each fails the step. */
#ifndef PLAN_CHECKS_H
#define PLAN_CHECKS_H

#include "compute/step.h"

/* These two also settle what the node has left to the host. */
void check_inputs(step *one);
void check_results(step *one);

void check_grid_of(step *one, const oro_grid *grid, bool is_whole);

/* That surveys of different places do not lie on each other. */
void check_places(step *one);

void check_mask(step *one);

#endif

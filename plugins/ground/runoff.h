/* What runs down a slope for a limited way: water, or falling stones. */
#ifndef GROUND_RUNOFF_H
#define GROUND_RUNOFF_H

#include "common/patch.h"

/* The cells that `ground` needs around the result, beyond the length of a run. */
enum { RUNOFF_RIM = 3 };

/* Sends parcels from all over `supply` for `steps` cells down `ground`, and fills `passed`
 * with how much came by. On an even slope that is the supply itself; it is less on spurs and more
 * in hollows. All three share a lattice, and a supply without samples is 1 everywhere. */
void run_off(oro_node *node, patch ground, patch supply, int32_t steps, patch passed);

#endif

#ifndef EROSION_CHUTES_H
#define EROSION_CHUTES_H

#include "erosion/field.h"

/* Cuts chutes into `settled` where it lies below `ground`, and heaps cones on it where it lies
 * above, and keeps its volume. `size` is the distance between the largest, in meters. */
void add_chutes(oro_node *node, field ground, field settled, double size);

#endif

/* The part of a mosaic that `bounds` asks for. */
#ifndef FILES_BOUNDS_H
#define FILES_BOUNDS_H

#include <math.h>

#include "files/read/mosaic.h"

/* Whether west, south, east and north could be degrees. */
static inline bool are_degrees(const double *bounds)
{
    return fabs(bounds[0]) <= 360 && fabs(bounds[2]) <= 360 && bounds[1] >= -90 && bounds[3] <= 90;
}

/* From prepare: cuts it to those bounds, or to what they cover once they are turned. */
void cut_to_bounds(oro_node *node, const read_options *o, mosaic *m);

#endif

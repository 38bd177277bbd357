/* The top of an endless world, where no edge and no level above tells water where to end. */
#ifndef ERODE_CONTINENTS_H
#define ERODE_CONTINENTS_H

#include "erosion/erode/landscape.h"

/* In cells. Every rule here looks only so far, so tiles agree exactly. */
enum {
    SPILL_RADIUS = 24,   /* within which a pit looks for lower ground */
    LAKE_RADIUS = 6,     /* of the lake in one that finds none */
    LONGEST_COUNT = 128, /* steps upstream over which a river's water is counted */
    CONTINENT_CORE = 256,
    CONTINENT_PAD = 2 * SPILL_RADIUS + 2 * LAKE_RADIUS + LONGEST_COUNT
};

void drain_continents(landscape *land);

#endif

/* A network, as it is found and before it is put together. */
#ifndef ROADS_NETWORK_H
#define ROADS_NETWORK_H

#include "route.h"

/* What joins one place to the roads before it. Roads are numbered from the given ones on. */
typedef struct {
    const oro_paths *line; /* from the place; NULL if that lies on a road already */
    stretch junction;      /* its `road` is -1 for the first, which ends at a place */
    road_plan plan;
} branch;

/* The given roads, which may be NULL, with a point at each junction; then the branches, split at
 * theirs and as wide as their traffic needs. */
const oro_paths *join_branches(oro_node *node, const oro_paths *given, const branch *branches,
                               int64_t count, double width, double main_width);

#endif

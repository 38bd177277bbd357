/* The places where a river may turn, and the steps between them. No two steps cross. */
#ifndef RIVERS_NETWORK_H
#define RIVERS_NETWORK_H

#include "river.h"
#include <orograph/kit/buckets.h>

typedef struct {
    int32_t stops[2];
} step;

typedef struct {
    ARRAY(oro_point) stops; /* z is the ground */
    ARRAY(bool) is_outlet;  /* by stop: in the sea or a lake, or on the map's edge */
    ARRAY(step) steps;
    int32_t *starts; /* stop s has the steps steps_at[starts[s]] up to starts[s + 1] */
    int32_t *steps_at;
    box bounds;
} network;

network network_of_cells(const river *r, oro_node *node);

void network_release(oro_node *node, const network *net);

static inline int32_t other_stop(step s, int32_t stop)
{
    return s.stops[s.stops[0] == stop];
}

#endif

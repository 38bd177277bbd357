/* Where two lines meet at different heights neither can keep its own, so both give way. */
#ifndef SKETCH_CROSSINGS_H
#define SKETCH_CROSSINGS_H

#include "pull.h"

typedef struct {
    double x, y, reach;
} crossing;

typedef struct {
    ARRAY(crossing) all;
    buckets index;
} crossing_list;

/* Those of different open lines. */
crossing_list find_crossings(oro_node *node, const linework *work, double falloff);

/* For each sample, how far the lines give way: from 1 at a crossing to 0 at the end of its reach.
 * In scratch memory; NULL if no crossing is near. */
const double *give_way(oro_node *node, const crossing_list *crossings, const pull_map *samples);

void describe_crossings(oro_node *node, const crossing_list *crossings, box area, oro_key *key);

#endif

/* What the report says of each node. */
#ifndef CLI_REPORT_CARDS_H
#define CLI_REPORT_CARDS_H

#include "cli/report/pictures.h"

/* Just after the graph's writers have run: gives the HTML of a card for its first `count` nodes. */
const char *cards_of(gallery *pictures, size_t count);

/* A port's range, or what it counts. */
const char *facts_of(orograph_graph *graph, const char *port);

#endif

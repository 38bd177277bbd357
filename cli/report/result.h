/* The land that a graph is for, in the colors and with the sea that its own <preview> gives it. */
#ifndef CLI_RESULT_H
#define CLI_RESULT_H

#include "cli/report/thumbnail.h"

/* Rewrites the graph so that its one writer draws a map of the result, of at most `side` pixels.
 * Gives the name of the result's heights; or NULL, with the graph as it was, if it makes none. */
const char *aim_at_result(orograph_graph *graph, const char *file, int32_t side);

/* Runs that writer, and gives the picture's data: address. */
const char *embed_result(orograph_graph *graph, const char *workspace);

/* The height of the sea on that map, or -INFINITY. */
double sea_level_of(orograph_graph *graph, const thumbnail *heights);

#endif

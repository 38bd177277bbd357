/* A host that fails or stops a run at its Nth call, of those that can. */
#ifndef TESTS_SABOTEUR_H
#define TESTS_SABOTEUR_H

#include <orograph/orograph.h>
#include <stdbool.h>

#define SABOTAGE "the test broke this call"

/* Graphs that are loaded from now on use it. */
void install_saboteur(orograph_context *context);

/* Counts calls from 1 again. 0 breaks none. With a graph, it stops that instead of failing. */
void sabotage_call(int64_t number, orograph_graph *to_stop);

int64_t calls_so_far(void);

#endif

/* Writers that a command adds to a graph, to see what its nodes make. */
#ifndef CLI_PROBE_H
#define CLI_PROBE_H

#include "graph/graph.h"

/* Every probe's table. */
extern const oro_attr probe_attrs[1];

/* Appends a node of such a type, with the id "(probe)", that reads one port. */
void add_probe(graph *to, graph_node *from, int32_t port, const oro_node_type *type, void *self);

#endif

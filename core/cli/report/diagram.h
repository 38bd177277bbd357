/* A graph drawn in SVG, with data flowing down. */
#ifndef CLI_DIAGRAM_H
#define CLI_DIAGRAM_H

#include "graph/graph.h"

typedef struct {
    const graph_node *node;
    const char *picture; /* a data: address, or NULL */
    const char *facts, *time;
} card;

/* The cards are in the graph's order. */
void add_diagram(text *html, const card *cards, size_t count);

#endif

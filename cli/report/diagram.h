/* A graph drawn in SVG, with data flowing down. */
#ifndef CLI_DIAGRAM_H
#define CLI_DIAGRAM_H

#include "base/text.h"

typedef struct {
    size_t from; /* the card's number */
    const char *port, *attribute;
} card_link;

typedef struct {
    const char *id, *type, *written_at;
    card_link *links;
    size_t link_count;
    const char *picture;      /* a data: address, or NULL */
    const char *facts, *time; /* it has no time if it was not run */
} card;

/* One for each node, with its names and links. */
card *blank_cards(const orograph_node *const *nodes, size_t count);

void add_diagram(text *html, const card *cards, size_t count);

#endif

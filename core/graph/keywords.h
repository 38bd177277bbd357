/* The language's own elements, described as nodes are. */
#ifndef GRAPH_KEYWORDS_H
#define GRAPH_KEYWORDS_H

#include "plugin/node_type.h"

/* Ends with NULL. */
const orograph_type *const *describe_keywords(void);

/* Offers their names. */
void suggest_keywords(suggestion *search);

#endif

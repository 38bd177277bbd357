/* Drafts: an input as the graph makes it in a world whose samples do not follow the real one's. */
#ifndef PLAN_DRAFTS_H
#define PLAN_DRAFTS_H

#include "compute/evaluation.h"

/* The result at the end of an edge, in the draft of a world. Its steps are added if they are new.
 */
result *drafted(evaluation *run, const edge *link, oro_grid world);

/* Before prepare: a step of a draft asks for the drafts that it asked for in the real world. */
void inherit_drafts(step *one);

/* After prepare: adds a link for each input that asks for its draft, and the steps behind it. */
void link_drafts(step *one);

#endif

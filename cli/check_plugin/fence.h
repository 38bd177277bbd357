/* Puts rubbish on both sides of the memory that a plugin allocates, and sees that it stays. */
#ifndef CLI_FENCE_H
#define CLI_FENCE_H

#include "compute/evaluation.h"

/* For the nodes of one module, in graphs that are loaded from now on. */
void fence_allocations(oro_host *host, const module *tested);

/* Fails the node if it has written past any of its memory. */
void check_fences(oro_node *node);

#endif

/* Wraps the callbacks of a module's nodes, to catch what would otherwise pass unseen. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "compute/evaluation.h"

/* Computes each block twice, amid different rubbish, and fails the node if it read past its halo,
 * wrote outside its block, into an input or past its memory, or left a sample unwritten. */
void guard_nodes(runtime *shared, const module *tested);

/* Cancels the run as the node's build starts. A timer kills the process if build goes on. */
void cancel_in_build(node_type *type);

#endif

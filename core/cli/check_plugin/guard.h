/* Wraps a node's callbacks, to catch what would otherwise pass unseen. One type a process. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "plugin/node_type.h"

/* Computes each block twice, amid different rubbish, and fails the node if it read past its halo,
 * wrote outside its block or into an input, or left a sample unwritten. */
void guard_blocks(node_type *type);

/* Cancels the run as the node's build starts. A timer kills the process if build goes on. */
void cancel_in_build(node_type *type);

#endif

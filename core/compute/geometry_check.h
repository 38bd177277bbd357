/* Whether geometry is safe to hand to a node. A plugin's result is checked so that a fault is laid
 * at its maker's door, and a cache entry because others may write to a shared cache. */
#ifndef COMPUTE_GEOMETRY_CHECK_H
#define COMPUTE_GEOMETRY_CHECK_H

#include <orograph/plugin.h>

/* Of the struct of a type of geometry. */
size_t geometry_size(uint32_t type);

/* Replaces a node's result with a copy of its struct in this host's layout. Gives what is wrong
 * with it, as geometry_fault does. */
const char *adopt_geometry(oro_node *node, uint32_t type, const void **geometry);

/* What is wrong with it, such as "a NaN or an infinity", or NULL. Those of its arrays that exist
 * must be as long as their counts say. */
const char *geometry_fault(uint32_t type, const void *geometry);

#endif

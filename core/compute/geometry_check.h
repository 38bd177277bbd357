/* Whether geometry is safe to hand to a node. A plugin's result is checked so that a fault is laid
 * at its maker's door, and a cache entry because others may write to a shared cache. */
#ifndef COMPUTE_GEOMETRY_CHECK_H
#define COMPUTE_GEOMETRY_CHECK_H

#include <stdint.h>

/* What is wrong with it, such as "a NaN or an infinity", or NULL. Those of its arrays that exist
 * must be as long as their counts say. */
const char *geometry_fault(uint32_t type, const void *geometry);

#endif

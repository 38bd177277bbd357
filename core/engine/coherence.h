/* Whether geometry from the cache is safe to hand to a node. An entry's hash tells only that it is
 * as it was written, and others may write to a shared cache. */
#ifndef ENGINE_COHERENCE_H
#define ENGINE_COHERENCE_H

#include <stdbool.h>
#include <stdint.h>

/* Whether every array that must exist does, and every index lies within its array. The arrays that
 * exist must be as long as their counts say. */
bool is_coherent(uint32_t type, const void *geometry);

#endif

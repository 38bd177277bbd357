/* A stack of memory for each thread, so that a block allocates nothing and stays in cache. */
#ifndef ENGINE_SCRATCH_H
#define ENGINE_SCRATCH_H

#include <stdint.h>

/* Uninitialized and aligned to 64 bytes. Fails the current step if there is no room. */
void *scratch_take(uint64_t bytes);

uint64_t scratch_mark(void);
void scratch_rewind(uint64_t mark);

#define SCRATCH(type, count) ((type *)scratch_take((uint64_t)(count) * sizeof(type)))

#endif

/* A stack of memory for each thread, so that a block allocates nothing and stays in cache. */
#ifndef COMPUTE_SCRATCH_H
#define COMPUTE_SCRATCH_H

#include "base/lru.h"

/* Zeroed, it is empty. All but its first megabyte counts against the budget. It may be moved. */
typedef struct {
    struct scratch_chunk *top;
    uint64_t used;            /* of top */
    struct scratch_pin *pins; /* the latest first */
} scratch_stack;

void scratch_free(scratch_stack *stack);

/* These use the stack of the thread's worker. */

/* Uninitialized and aligned to 64 bytes. Fails the current step if there is no room. */
void *scratch_take(uint64_t bytes);

/* A place, at first NULL, for a pinned entry that is to last as scratch memory does. */
lru_entry **scratch_pin(lru *cache);

uint64_t scratch_mark(void);
void scratch_rewind(uint64_t mark);

/* After a job: gives back what it no longer uses, if the budget could miss that. */
void scratch_trim(void);

#define SCRATCH(type, count) ((type *)scratch_take((uint64_t)(count) * sizeof(type)))

#endif

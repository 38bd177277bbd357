/* A stack of memory for each thread, so that a block allocates nothing and stays in cache. */
#ifndef COMPUTE_SCRATCH_H
#define COMPUTE_SCRATCH_H

#include <stdint.h>

/* Zeroed, it is empty. */
typedef struct {
    struct scratch_chunk *top;
    uint64_t used; /* of top */
} scratch_stack;

void scratch_free(scratch_stack *stack);

/* These use the stack of the thread's worker. */

/* Uninitialized and aligned to 64 bytes. Fails the current step if there is no room. */
void *scratch_take(uint64_t bytes);

uint64_t scratch_mark(void);
void scratch_rewind(uint64_t mark);

#define SCRATCH(type, count) ((type *)scratch_take((uint64_t)(count) * sizeof(type)))

#endif

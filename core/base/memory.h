/* Memory that is charged to a budget, and freed together with its owner. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock; /* of all its owners' lists */
    uint64_t limit;
    _Atomic uint64_t in_use;
    _Atomic uint64_t freed; /* on the heap, since it was last trimmed */
    _Atomic uint32_t maps_made;
    bool (*reclaim)(void *context); /* frees something that can be spared, or gives false */
    void *reclaim_context;
} budget;

typedef struct {
    budget *budget;
    struct allocation *first; /* NULL while it holds nothing */
} owner;

/* A limit of 0 chooses most of what the machine or the control group allows. */
void budget_start(budget *all, uint64_t limit);

/* Reclaims until so many more bytes would keep the use within `limit`. False if they would not. */
bool budget_make_room(budget *all, double bytes, uint64_t limit);

/* Zeroed and aligned to 64 bytes. NULL if the budget or the machine has no room. */
void *memory_take(owner *by, uint64_t bytes);

/* The same, but perhaps not zeroed. */
void *memory_take_raw(owner *by, uint64_t bytes);

/* Lengthens large memory without a copy, though it may move. NULL, and no change, if it cannot. */
void *memory_extend(void *memory, uint64_t bytes);

uint64_t memory_size(const void *memory);

/* Whether an address is the start of something that an owner took. */
bool memory_is_held(const owner *by, const void *memory);
uint64_t memory_held(const owner *by);

void memory_hand_over(const void *memory, owner *to);
void memory_give_back(const void *memory);
void memory_give_back_all(owner *by);

#endif

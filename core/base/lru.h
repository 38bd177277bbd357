/* Counted values under 128-bit keys, of which the least recently used go first. Any thread may
 * call these, and none unwinds. */
#ifndef BASE_LRU_H
#define BASE_LRU_H

#include "base/digest.h"
#include "base/memory.h"

typedef struct lru_entry {
    digest key;
    void *value;
    owner memory;                 /* goes with the entry */
    void (*dispose)(void *value); /* is called before that; or NULL */
    uint64_t bytes;               /* that it counts for */
    const void *group;            /* for lru_drop_group; or NULL */
    int32_t reprieves; /* how often in a row it is passed over, when its turn to go comes */

    int64_t pins;
    int32_t passed_over;
    bool is_listed;
    struct lru_entry *next_in_bucket, *newer, *older; /* pinned entries are not in the order */
} lru_entry;

typedef struct {
    pthread_mutex_t lock;
    budget *budget;
    uint64_t bytes;
    _Atomic uint64_t capacity;
    uint64_t most_capacity; /* that lru_grow may give it */
    lru_entry **buckets, *newest, *oldest;
    size_t bucket_count, count;
} lru;

/* From now on the budget reclaims from it. */
void lru_start(lru *all, budget *memory, uint64_t capacity);
void lru_end(lru *all);

/* Raises the capacity to so many bytes, as far as it may. */
void lru_grow(lru *all, double bytes);

/* A pinned entry that is not listed yet, for the caller to fill in. NULL for want of memory. */
lru_entry *lru_new_entry(lru *all, digest key);

/* Lists it, and gives it back. If another has its key, unpins it and gives that one, pinned. */
lru_entry *lru_add(lru *all, lru_entry *made);

/* Lists it unless another has its key. It stays pinned either way. */
void lru_offer(lru *all, lru_entry *made);

/* Copy a few bytes in or out. */
void lru_put_bytes(lru *all, digest key, const void *bytes, size_t count);
bool lru_get_bytes(lru *all, digest key, void *into, size_t count);

/* Pinned, or NULL. */
lru_entry *lru_find(lru *all, digest key);

/* An entry stays whole while it is pinned. NULL is ignored. */
void lru_unpin(lru *all, lru_entry *entry);

/* These make entries unfindable. Each is freed when nothing pins it. */
void lru_drop(lru *all, digest key);
void lru_drop_group(lru *all, const void *group);
void lru_drop_all(lru *all);

#endif

/* A binary min-heap of numbered items. Equal keys leave in the order of their numbers, so what
 * comes out never depends on the order in which it went in. Start from `heap h = {0}`. */
#ifndef OROGRAPH_KIT_HEAP_H
#define OROGRAPH_KIT_HEAP_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    double key;
    int64_t item;
} heap_entry;

typedef struct {
    heap_entry *entries;
    int64_t count, capacity;
} heap;

static inline bool heap_precedes(heap_entry a, heap_entry b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.item < b.item));
}

/* Fills the hole at `at` with `entry`, moving the hole up as far as it must go. */
static inline void heap_sift_up(heap *h, int64_t at, heap_entry entry)
{
    for (; at > 0 && heap_precedes(entry, h->entries[(at - 1) / 2]); at = (at - 1) / 2)
        h->entries[at] = h->entries[(at - 1) / 2];
    h->entries[at] = entry;
}

static inline void heap_push(oro_node *node, heap *h, double key, int64_t item)
{
    if (h->count == h->capacity) {
        h->capacity = 2 * h->capacity + 64;
        h->entries = oro_resize(node, h->entries, h->capacity, sizeof(heap_entry));
    }
    heap_sift_up(h, h->count++, (heap_entry){key, item});
}

/* Removes the entry with the least key. The heap must not be empty. */
static inline heap_entry heap_pop(heap *h)
{
    const heap_entry least = h->entries[0], last = h->entries[--h->count];
    int64_t at = 0;
    /* Sinking the hole all the way takes one comparison a level, and no branch to mispredict. */
    for (int64_t child = 1; child < h->count; at = child, child = 2 * at + 1) {
        child += heap_precedes(h->entries[child + 1], h->entries[child]);
        h->entries[at] = h->entries[child];
    }
    heap_sift_up(h, at, last);
    return least;
}

static inline void heap_release(oro_node *node, heap *h)
{
    oro_release(node, h->entries);
    *h = (heap){0};
}

#endif

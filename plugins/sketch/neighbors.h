/* Which boxes meet which, at a cost that stays linear in a heap. Boxes have classes by size, and
 * each looks only for those of its own class and above. So a long line over a finely drawn one is
 * found by the fine one's segments, and only a box in a true heap has too many neighbors. */
#ifndef SKETCH_NEIGHBORS_H
#define SKETCH_NEIGHBORS_H

#include <orograph/kit/buckets.h>

enum { MOST_NEIGHBORS = 256 };

typedef struct {
    buckets index;    /* the larger classes first */
    int32_t *numbers; /* by place in the index */
    int32_t *places;  /* by number */
    int32_t *ends;    /* by number: the place where its class ends */
} neighborhood;

neighborhood index_neighbors(oro_node *node, const box *boxes, int64_t count);
void release_neighbors(oro_node *node, const neighborhood *all);

typedef struct {
    int32_t count; /* MOST_NEIGHBORS in a heap, where some are left out */
    int32_t numbers[MOST_NEIGHBORS];
} neighbors;

/* Lists the boxes that come within `gap` of one, itself included. */
void find_neighbors(const neighborhood *all, int64_t number, double gap, neighbors *into);

/* Whether a neighbor is of a higher class, and so does not list this box in turn. */
static inline bool is_larger(const neighborhood *all, int64_t neighbor, int64_t number)
{
    return all->ends[neighbor] < all->ends[number];
}

#endif

#include "neighbors.h"

#include <orograph/math.h>

#include <float.h>

/* One for each exponent of a float. */
enum { CLASSES = 256, MANTISSA_BITS = 23 };

static int32_t class_of(box b)
{
    const float size = (float)oro_min((b.east - b.west) + (b.south - b.north), FLT_MAX);
    return CLASSES - 1 - (int32_t)(oro_bitsf(size) >> MANTISSA_BITS) % CLASSES;
}

neighborhood index_neighbors(oro_node *node, const box *boxes, int64_t count)
{
    neighborhood all = {.numbers = oro_alloc(node, count, sizeof *all.numbers),
                        .places = oro_alloc(node, count, sizeof *all.places),
                        .ends = oro_alloc(node, count, sizeof *all.ends)};
    int32_t next[CLASSES + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        next[class_of(boxes[i]) + 1]++;
    for (int32_t k = 0; k < CLASSES; k++)
        next[k + 1] += next[k];
    box *sorted = oro_alloc(node, count, sizeof *sorted);
    for (int32_t i = 0; i < count; i++) {
        const int32_t place = all.places[i] = next[class_of(boxes[i])]++;
        sorted[place] = boxes[i];
        all.numbers[place] = i;
    }
    for (int64_t i = 0; i < count; i++)
        all.ends[i] = next[class_of(boxes[i])];
    all.index = buckets_build(node, sorted, count);
    return all;
}

void release_neighbors(oro_node *node, const neighborhood *all)
{
    buckets_release(node, &all->index);
    oro_release(node, all->index.boxes);
    oro_release(node, all->numbers);
    oro_release(node, all->places);
    oro_release(node, all->ends);
}

void find_neighbors(const neighborhood *all, int64_t number, double gap, neighbors *into)
{
    const box area = box_grown(all->index.boxes[all->places[number]], gap);
    bucket_walk near = buckets_walk(&all->index, area, all->ends[number]);
    into->count = 0;
    for (int32_t k; into->count < MOST_NEIGHBORS && (k = buckets_next(&near)) >= 0;)
        into->numbers[into->count++] = all->numbers[k];
}

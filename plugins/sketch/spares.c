#include "distance.h"

static uint64_t hash_of(const line_segment *s)
{
    const double places[] = {s->from.x, s->from.y, s->to.x, s->to.y};
    uint64_t hash = 0;
    for (size_t k = 0; k < ORO_COUNT(places); k++)
        hash = oro_scramble(hash + oro_bits(places[k]));
    return hash;
}

/* Of places that are equally near the lowest counts, and of those the first. */
static bool outweighs(const line_segment *a, const line_segment *b)
{
    return a < b ? a->from.z <= b->from.z && a->to.z <= b->to.z
                 : a->from.z < b->from.z && a->to.z < b->to.z;
}

/* By place: one more than the number of the lowest segment there. */
typedef struct {
    const line_segment *segments;
    int32_t *slots;
    uint64_t mask;
} lowest_table;

static int32_t *slot_of(lowest_table table, const line_segment *s)
{
    for (uint64_t at = hash_of(s);; at++) {
        int32_t *slot = &table.slots[at & table.mask];
        if (!*slot || (same_place(s->from, table.segments[*slot - 1].from) &&
                       same_place(s->to, table.segments[*slot - 1].to)))
            return slot;
    }
}

uint8_t *find_spares(oro_node *node, const linework *work)
{
    const line_segment *all = work->segments;
    int64_t size = 2;
    while (size < 2 * work->segment_count)
        size *= 2;
    const lowest_table table = {all, oro_alloc(node, size, sizeof(int32_t)), (uint64_t)size - 1};
    bool has_twins = false;
    for (int32_t i = 0; i < work->segment_count; i++) {
        int32_t *slot = slot_of(table, &all[i]);
        has_twins |= *slot != 0;
        if (!*slot || oro_max(all[i].from.z, all[i].to.z) <
                          oro_max(all[*slot - 1].from.z, all[*slot - 1].to.z))
            *slot = i + 1;
    }
    uint8_t *standings = oro_alloc(node, work->segment_count, sizeof *standings);
    for (int32_t i = 0; has_twins && i < work->segment_count; i++) {
        const line_segment *lowest = &all[*slot_of(table, &all[i]) - 1];
        standings[i] = lowest == &all[i]            ? NEEDED
                       : outweighs(lowest, &all[i]) ? SPARE
                                                    : NEEDED_FOR_Z;
    }
    oro_release(node, table.slots);
    return standings;
}

/* What the cuts will leave at single places, before any block is made. */
#include "carve.h"

enum { PROBES_A_SEARCH = 16, PROBES_A_TASK = 128 * PROBES_A_SEARCH };

typedef struct {
    const carve *carve;
    oro_point *probes;
    int64_t count;
} probing;

static float surface_at(const carve *c, bucket_hits near, oro_point probe)
{
    const section shape = section_of(c);
    const box spot = box_around(probe, probe, 0);
    float surface = (float)probe.z;
    for (int64_t k = 0; k < near.count; k++) {
        if (!boxes_meet(c->piece_index.boxes[near.items[k]], spot))
            continue;
        const bearing b = bearing_of(&c->pieces.items[near.items[k]], c->beds, probe.x, probe.y);
        surface =
            oro_minf(surface, bank_height(shape, b, b.bed + shape.water_depth, (float)probe.z));
    }
    return surface;
}

static void cut_some(oro_node *node, void *context, int64_t task)
{
    const probing *all = context;
    const int64_t end = (int64_t)oro_min((double)all->count, (double)(task + 1) * PROBES_A_TASK);
    for (int64_t first = task * PROBES_A_TASK; first < end; first += PROBES_A_SEARCH) {
        oro_point *probes = all->probes + first;
        const int64_t count = end - first < PROBES_A_SEARCH ? end - first : PROBES_A_SEARCH;
        box area = box_around(probes[0], probes[0], 0);
        for (int64_t k = 1; k < count; k++)
            area = box_union(area, box_around(probes[k], probes[k], 0));
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near = buckets_find(node, &all->carve->piece_index, area);
        for (int64_t k = 0; k < count; k++)
            probes[k].z = surface_at(all->carve, near, probes[k]);
        oro_scratch_rewind(node, mark);
    }
}

void cut_probes(const carve *c, oro_node *node, oro_point *probes, int64_t count)
{
    probing all = {c, probes, count};
    oro_parallel(node, (count + PROBES_A_TASK - 1) / PROBES_A_TASK, cut_some, &all);
}

void probe_ground(oro_node *node, oro_point *probes, int64_t count, bool *is_in_lake)
{
    oro_drape(node, CARVE_GROUND, probes, count);
    if (!node->in[CARVE_LAKES]->type)
        return;
    oro_point *depths = oro_alloc(node, count, sizeof *depths);
    memcpy(depths, probes, (size_t)count * sizeof *depths);
    oro_drape(node, CARVE_LAKES, depths, count);
    for (int64_t i = 0; i < count; i++) {
        probes[i].z += oro_max(depths[i].z, 0);
        if (is_in_lake)
            is_in_lake[i] = depths[i].z > 0;
    }
    oro_release(node, depths);
}

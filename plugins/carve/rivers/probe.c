/* What the cuts will leave at single places, before any block is made. */
#include "rivers.h"

enum { PROBES_A_SEARCH = 16, STEPS_A_SEARCH = 32 /* across */, PROBES_A_TASK = 2048 };

typedef struct {
    const earthworks *works;
    oro_point *probes;
    const float *ceilings;
    int64_t count;
} probing;

bucket_hits pieces_below(const earthworks *e, oro_node *node, box area, double ceiling)
{
    bucket_hits near = buckets_find(node, &e->piece_index, area);
    if (!e->banks)
        return near;
    const double run = BROW_RUN / e->carve->slope;
    int64_t kept = 0;
    for (int64_t k = 0; k < near.count; k++) {
        const piece *p = &e->pieces.items[near.items[k]];
        near.items[kept] = near.items[k];
        kept += p->lowest <= ceiling && comes_within(p, area, (ceiling - p->lowest) * run);
    }
    near.count = kept;
    return near;
}

static float surface_at(const earthworks *e, bucket_hits near, oro_point probe)
{
    float surface = (float)probe.z;
    for (int64_t k = 0; k < near.count; k++) {
        const piece *p = &e->pieces.items[near.items[k]];
        if (past_piece(p, probe.x, probe.y) > 0)
            continue;
        const bearing b = bearing_of(p, e->beds, probe.x, probe.y);
        surface = oro_minf(surface,
                           any_bank_height(section_of(e, p), b, water_level(p, b), (float)probe.z));
    }
    return surface;
}

/* How many probes, from the first on, can share a search. A gap, as between two rivers, ends them:
 * the box across it could hold most of the map. */
static int64_t gather(const oro_point *probes, int64_t count, double span, box *area)
{
    int64_t taken = 1;
    *area = box_around(probes[0], probes[0], 0);
    for (; taken < count && taken < PROBES_A_SEARCH; taken++) {
        if (plan_distance_squared(probes[0], probes[taken]) > span * span)
            break;
        *area = box_union(*area, box_around(probes[taken], probes[taken], 0));
    }
    return taken;
}

static void cut_some(oro_node *node, void *context, int64_t task)
{
    const probing *all = context;
    const int64_t end = (int64_t)oro_min((double)all->count, (double)(task + 1) * PROBES_A_TASK);
    for (int64_t i = task * PROBES_A_TASK; i < end;) {
        box area;
        const int64_t last =
            i + gather(all->probes + i, end - i, STEPS_A_SEARCH * all->works->step, &area);
        const uint64_t mark = oro_scratch_mark(node);
        double ceiling = -INFINITY;
        for (int64_t k = i; k < last; k++)
            ceiling = oro_max(ceiling, all->ceilings ? all->ceilings[k] : all->probes[k].z);
        const bucket_hits near = pieces_below(all->works, node, area, ceiling);
        for (; i < last; i++)
            all->probes[i].z = surface_at(all->works, near, all->probes[i]);
        oro_scratch_rewind(node, mark);
    }
}

void cut_probes(const earthworks *e, oro_node *node, oro_point *probes, const float *ceilings,
                int64_t count)
{
    probing all = {e, probes, ceilings, count};
    oro_parallel(node, (count + PROBES_A_TASK - 1) / PROBES_A_TASK, cut_some, &all);
}

void probe_ground(const earthworks *e, oro_node *node, oro_point *probes, int64_t count,
                  bool *is_in_lake)
{
    oro_drape_level(node, CARVE_GROUND, e->level, probes, count);
    if (!node->in[CARVE_LAKES]->type)
        return;
    oro_point *depths = oro_alloc(node, count, sizeof *depths);
    memcpy(depths, probes, (size_t)count * sizeof *depths);
    oro_drape_level(node, CARVE_LAKES, e->level, depths, count);
    for (int64_t i = 0; i < count; i++) {
        probes[i].z += oro_max(depths[i].z, 0);
        if (is_in_lake)
            is_in_lake[i] = depths[i].z > 0;
    }
    oro_release(node, depths);
}

/* Cuts the beds into one block. */
#include "rivers.h"

typedef struct {
    oro_rect rect;
    oro_view ground, height;
    float spacing;
} cutting;

/* A levee is level as far as the samples around the water's edge. */
static void levee_run(piece p, float crest, sample_run s, const float *restrict levees,
                      const float *restrict ground, float *restrict raised)
{
    const float per_slope = 1 / oro_maxf((float)p.bank - crest, 1e-18f);
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, levees, s.x[i], s.y);
        const float share = smooth_fall((b.distance - b.half_width - crest) * per_slope);
        raised[i] = oro_maxf(raised[i], ground[i] + (b.bed - ground[i]) * share * (1 - s.hidden));
    }
}

/* The same for each piece, so that they meet. */
static double levee_width(const earthworks *e)
{
    return oro_min(e->carve->widest_bank, 2 * e->step) - e->carve->slack;
}

static void raise_levee(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const cutting *c = context;
    piece levee = *p;
    levee.bank = levee_width(e);
    if (e->levees)
        levee_run(levee, oro_minf(2.5f * c->spacing, (float)levee.bank), s, e->levees,
                  samples_of(&c->ground, s), samples_of(&c->height, s));
}

static void rounded_run(piece p, section shape, sample_run s, const float *restrict beds,
                        const float *restrict ground, float *restrict height)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float cut = bank_height(shape, b, trough_height(shape, b), ground[i]);
        height[i] = oro_minf(height[i], cut + (ground[i] - cut) * s.hidden);
    }
}

static void angled_run(piece p, section shape, sample_run s, const float *restrict beds,
                       const float *restrict ground, float *restrict height)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float cut = angled_bank_height(shape, b, trough_height(shape, b), ground[i]);
        height[i] = oro_minf(height[i], cut + (ground[i] - cut) * s.hidden);
    }
}

static void cut_bed(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const cutting *c = context;
    (e->banks ? angled_run : rounded_run)(*p, section_of(e, p), s, e->beds,
                                          samples_of(&c->ground, s), samples_of(&c->height, s));
}

static void lower_sample(const void *context, chain_link link)
{
    const cutting *c = context;
    const int64_t x = link.column - c->rect.x, y = link.row - c->rect.y;
    if (x < 0 || y < 0 || x >= c->rect.width || y >= c->rect.height)
        return;
    float *height = oro_view_row(&c->height, 0, y) + x;
    *height = oro_minf(*height, link.height);
}

static void set_stored_chain(const cutting *c, oro_node *node, const earthworks *e)
{
    const bucket_hits hits = buckets_find(node, &e->run_index, box_of_rect(&node->grid, c->rect));
    for (int64_t k = 0; k < hits.count; k++) {
        const chain_run run = e->runs.items[hits.items[k]];
        for (int64_t i = run.first; i < run.end; i++)
            lower_sample(c, e->chain.items[i]);
    }
}

/* Levees have lifted the ground above a long river's bed, so its samples are simply the bed. */
static void walk_chain(const cutting *c, oro_node *node, const earthworks *e, bucket_hits pieces)
{
    const box area = box_of_rect(&node->grid, c->rect);
    const oro_point *at = e->stations.points;
    for (int64_t k = 0; k < pieces.count; k++) {
        const piece *p = &e->pieces.items[pieces.items[k]];
        if (!needs_chain(e, is_river(&e->stations, p->path), e->stations.starts[p->path]))
            continue;
        for (int32_t i = p->first; i < p->first + p->parts && i + 1 < end_on_land(e, p->path); i++)
            if (boxes_meet(box_around(at[i], at[i + 1], c->spacing), area))
                walk_samples(&node->grid, at[i], at[i + 1], lower_sample, c);
    }
}

/* One of the plans that have levees, which all have the same step; or NULL. */
static const earthworks *with_levees(earthworks_list near)
{
    for (int64_t i = 0; i < near.count; i++)
        if (near.items[i].levees)
            return &near.items[i];
    return NULL;
}

void cut_beds(const canvas *on, oro_view ground, oro_view height)
{
    cutting c = {on->rect, ground, height, (float)on->node->finest.spacing};
    const earthworks *held = with_levees(on->near);
    if (held) {
        paint_pieces(on, levee_width(held), raise_levee, &c);
        c.ground = oro_scratch_view(on->node, 1, on->rect);
        oro_view_copy(c.ground, height, 1, on->rect);
    }
    paint_pieces(on, INFINITY, cut_bed, &c);
    for (int64_t i = 0; i < on->near.count && !on->node->level; i++)
        if (on->near.items[i].levees)
            walk_chain(&c, on->node, &on->near.items[i], on->pieces[i]);
        else
            set_stored_chain(&c, on->node, &on->near.items[i]);
}

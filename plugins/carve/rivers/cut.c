/* Cuts the beds into one block. */
#include "rivers.h"

enum { SQUARE = 16 /* samples each way */ };

#define WIDEST_LEVEE 32 /* meters */

static int32_t squares_along(int32_t samples)
{
    return (samples + SQUARE - 1) / SQUARE;
}

typedef struct {
    oro_rect rect;
    oro_view ground, height;
    oro_view shifts, no_shifts; /* of worn banks, and of others */
    float spacing;
} cutting;

/* A levee is level as far as the samples around the water's edge, which goes on under any bar. */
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

/* The same for each piece, so that they meet. On a coarse grid it holds just the chain. */
static double levee_width(const earthworks *e)
{
    const double width = oro_max(oro_min(2 * e->step, WIDEST_LEVEE), e->carve->spacing);
    return oro_min(e->carve->widest_bank, width) - oro_min(e->carve->slack, e->carve->spacing / 8);
}

static void raise_levee(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const cutting *c = context;
    piece levee = *p;
    levee.bank = levee_width(e);
    const float bar = has_bars(e->carve) ? (float)(WIDEST_BAR * e->carve->roughness) : 0;
    if (e->levees)
        levee_run(levee, oro_minf(oro_maxf(2.5f * c->spacing, c->spacing + bar), (float)levee.bank),
                  s, e->levees, samples_of(&c->ground, s), samples_of(&c->height, s));
}

typedef enum {
    CURVED,
    ANGLED,
    STRAIGHT /* angled, and meets the ground before it fades */
} bank_kind;

ORO_INLINE void cut_run(bank_kind kind, piece p, section shape, sample_run s,
                        const float *restrict beds, const float *restrict ground,
                        const float *restrict shifts, float *restrict height)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float foot = trough_height(shape, b);
        const float cut = kind == CURVED
                              ? bank_height(shape, b, foot, ground[i], shifts[i])
                              : angled_bank_height(shape, b, foot, ground[i], shifts[i],
                                                   kind == STRAIGHT ? 1 : fade_at(shape, b));
        height[i] = oro_minf(height[i], cut + (ground[i] - cut) * s.hidden);
    }
}

typedef struct {
    const cutting *block;
    const oro_view *shifts;
    section shape;
    bank_kind kind;
} bed_cutter;

/* Each kind gets a loop of its own. */
static void cut_bed(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const bed_cutter *c = context;
    const float *ground = samples_of(&c->block->ground, s), *shifts = samples_of(c->shifts, s);
    float *height = samples_of(&c->block->height, s);
    if (c->kind == STRAIGHT)
        cut_run(STRAIGHT, *p, c->shape, s, e->beds, ground, shifts, height);
    else if (c->kind == ANGLED)
        cut_run(ANGLED, *p, c->shape, s, e->beds, ground, shifts, height);
    else
        cut_run(CURVED, *p, c->shape, s, e->beds, ground, shifts, height);
}

/* By square of a block: how far from water at height 0 a bank at an angle could still cut there. */
static const float *find_runs(const canvas *on, const cutting *c, double slope)
{
    const int32_t width = on->rect.width, columns = squares_along(width);
    float *runs = oro_scratch(on->node, columns * squares_along(on->rect.height), sizeof *runs);
    float *most = oro_scratch(on->node, width, sizeof *most);
    const float per_height = (float)(BROW_RUN / slope);
    for (int32_t y = 0; y < on->rect.height; y++) {
        const float *ground = oro_view_row(&c->ground, 0, y);
        const float *shifts = oro_view_row(&c->shifts, 0, y);
        for (int32_t x = 0; x < width && y % SQUARE == 0; x++)
            most[x] = -INFINITY;
        for (int32_t x = 0; x < width; x++)
            most[x] = oro_maxf(most[x], ground[x] * per_height + oro_maxf(shifts[x], 0));
        if (y % SQUARE != SQUARE - 1 && y + 1 != on->rect.height)
            continue;
        for (int32_t left = 0; left < width; left += SQUARE) {
            float run = most[left];
            for (int32_t x = left + 1; x < left + SQUARE && x < width; x++)
                run = oro_maxf(run, most[x]);
            runs[y / SQUARE * columns + left / SQUARE] = run;
        }
    }
    return runs;
}

/* A bank has room for ground that climbs, and mostly needs far less. */
static double bank_in_use(const canvas *on, const float *runs, const piece *p, box around)
{
    const oro_grid *grid = &on->node->grid;
    const window w = window_of(grid, on->rect, around);
    const double own = BROW_RUN * p->lowest / on->near.items->carve->slope;
    const double rounding = 1e-6 * fabs(own) + grid->spacing / 16;
    double bank = 0;
    for (int32_t y = w.top / SQUARE; y < squares_along(w.bottom); y++)
        for (int32_t x = w.left / SQUARE; x < squares_along(w.right); x++) {
            const double run = runs[y * squares_along(on->rect.width) + x] - own + rounding;
            const oro_rect square = {on->rect.x + x * SQUARE, on->rect.y + y * SQUARE, SQUARE,
                                     SQUARE};
            if (run > bank && comes_within(p, box_of_rect(grid, square), run))
                bank = run;
        }
    return oro_min(bank, p->bank);
}

static bank_kind kind_of(const earthworks *e, const piece *p, double in_use)
{
    if (!e->banks)
        return CURVED;
    for (int32_t i = p->first; i <= p->first + p->parts; i++)
        if (in_use > 0.99 * STRAIGHT_SHARE * (e->banks[i] - e->carve->slack))
            return ANGLED;
    return STRAIGHT;
}

static void cut_pieces(const canvas *on, const cutting *c)
{
    const carve *options = on->near.items->carve;
    const float *runs = has_angle(options) ? find_runs(on, c, options->slope) : NULL;
    for (int64_t i = 0; i < on->near.count; i++) {
        const earthworks *e = &on->near.items[i];
        for (int64_t k = 0; k < on->pieces[i].count; k++) {
            const int32_t number = on->pieces[i].items[k];
            const piece *p = &e->pieces.items[number];
            const double bank =
                runs ? bank_in_use(on, runs, p, e->piece_index.boxes[number]) : p->bank;
            const bed_cutter cutter = {c,
                                       is_river(&e->stations, p->path) ? &c->shifts : &c->no_shifts,
                                       section_of(e, p), kind_of(e, p, bank)};
            paint_piece(on, e, p, bank, cut_bed, &cutter);
        }
    }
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
        if (!needs_chain(e, is_river(&e->stations, p->path), p->first))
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

static oro_view copy_of(const canvas *on, oro_view height)
{
    const oro_view copy = oro_scratch_view(on->node, 1, on->rect);
    oro_view_copy(copy, height, 1, on->rect);
    return copy;
}

void cut_beds(const canvas *on, oro_view ground, oro_view rain, oro_view height)
{
    const carve *options = on->near.items->carve;
    const oro_view none = even_view(on, 0);
    cutting c = {on->rect, ground, height, none, none, (float)options->spacing};
    const earthworks *held = with_levees(on->near);
    if (held)
        paint_pieces(on, levee_width(held), raise_levee, &c);
    if (options->floodplain > 0)
        lower_plains(on, rain, height);
    if (held || options->floodplain > 0)
        c.ground = copy_of(on, height);
    if (is_worn(options, on->node))
        c.shifts = wear_banks(on);
    cut_pieces(on, &c);
    for (int64_t i = 0; i < on->near.count && !on->node->level; i++)
        if (on->near.items[i].levees)
            walk_chain(&c, on->node, &on->near.items[i], on->pieces[i]);
        else
            set_stored_chain(&c, on->node, &on->near.items[i]);
}

/* The ground under and beside the roads. Each piece carries its own plane on past its edges and
 * ends, and the planes are blended by inverse distance, after Shepard (1968). That one smooth
 * surface serves bends, junctions and the slope between two legs, and the banks start from it. */
#include "roads.h"

/* What a piece needs of the plan, in the floats that inner loops want. */
typedef struct {
    const float *beds, *tilts, *banks; /* from its first station on */
    float has_banks, bank;             /* 1 and what to add to those; or 0 and the bank itself */
    float shoulder, least_core;
} verge;

typedef struct {
    float height, weight;
    float out; /* how far the place is up the bank, which grows without end at the bank's own */
} influence;

static verge verge_of(const earthworks *e, const piece *p)
{
    const carve *c = e->carve;
    return (verge){e->beds + p->first,
                   e->tilts + p->first,
                   (e->banks ? e->banks : e->beds) + p->first,
                   e->banks != NULL,
                   (float)((e->banks ? 0 : c->bank) - c->shoulder - c->slack),
                   (float)c->shoulder,
                   (float)(c->spacing / 8)};
}

/* From -1 to 1. Its differences over the pieces of a straight road add up to the same anywhere. */
ORO_INLINE float soft_sign(float x, float softness)
{
    return x / sqrtf(x * x + softness * softness);
}

ORO_INLINE influence influence_at(const piece *p, verge v, double x, double y)
{
    const double along = (x - p->x) * p->east + (y - p->y) * p->south;
    const double nearest = oro_clamp(along, 0, p->length), share = nearest * (1 / p->length);
    const float across = (float)((y - p->y) * p->east - (x - p->x) * p->south);
    const float past = (float)(along - nearest), distance = sqrtf(across * across + past * past);
    const float half = (float)(p->half_width + p->widening * share), level = half + v.shoulder;

    const double station = share * p->parts;
    const int32_t i = (int32_t)oro_min(station, p->parts - 1);
    const float onward = (float)(station - i);
    const float middle =
        between_stations(v.beds, i, onward) + past * pick(past < 0, p->start_grade, p->end_grade);
    const float fall = between_stations(v.tilts, i, onward) * oro_clampf(across, -level, level);

    const float out = oro_maxf(distance - level, 0);
    /* Past its end a bank narrows as fast as any may, or the widest would scallop the rest. */
    const float sized = between_stations(v.banks, i, onward) - (float)ROAD_BANK_TAPER * fabsf(past);
    const float fade = bank_fade(out, v.bank + v.has_banks * sized);
    const float core = half / 4 + v.least_core;
    const float softness = core + distance / 3;
    const float abreast = oro_maxf(
        soft_sign((float)along, softness) - soft_sign((float)(along - p->length), softness), 0);
    const float near = core / (core + oro_maxf(distance - half / 2, 0));
    const float outer = core + oro_maxf(distance - half, 0);
    return (influence){middle - fall, fade * abreast * near * near * core / outer,
                       pick(v.has_banks > 0, out / oro_maxf(fade, 1e-18f), out)};
}

double road_height_at(const earthworks *e, bucket_hits near, oro_point at)
{
    double weights = 0, sum = 0;
    for (int64_t k = 0; k < near.count; k++) {
        const piece *p = &e->pieces.items[near.items[k]];
        const influence one = influence_at(p, verge_of(e, p), at.x, at.y);
        weights += one.weight;
        sum += one.weight * (one.height - at.z);
    }
    return weights > 0 ? at.z + sum / weights : at.z;
}

/* `rises` is the weighted sum of how far the roads lie above the ground. */
typedef struct {
    oro_view ground, weights, rises, outs;
} blend;

static void blend_run(piece p, verge v, sample_run s, const float *restrict ground,
                      float *restrict weights, float *restrict rises, float *restrict outs)
{
    for (int32_t i = 0; i < s.count; i++) {
        const influence one = influence_at(&p, v, s.x[i], s.y);
        weights[i] += one.weight;
        rises[i] += one.weight * (one.height - ground[i]) * (1 - s.hidden);
        outs[i] = oro_minf(outs[i], pick(one.weight > 0, one.out, INFINITY));
    }
}

static void add_to_blend(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const blend *b = context;
    blend_run(*p, verge_of(e, p), s, samples_of(&b->ground, s), samples_of(&b->weights, s),
              samples_of(&b->rises, s), samples_of(&b->outs, s));
}

/* Turns a row of `rises` into the change of the ground. */
static void shape_banks(const carve *c, int32_t count, const float *restrict weights,
                        const float *restrict outs, float *restrict rises)
{
    const float slope = (float)c->slope, far = 1e18f;
    const float per_bank = (float)(1 / oro_max(c->bank - c->shoulder - c->slack, 1e-18));
    for (int32_t i = 0; i < count; i++)
        rises[i] /= oro_maxf(weights[i], 1e-36f);
    if (has_angle(c))
        for (int32_t i = 0; i < count; i++)
            rises[i] = copysignf(excess_over_slope(oro_minf(outs[i], far) * slope, fabsf(rises[i])),
                                 rises[i]);
    else
        for (int32_t i = 0; i < count; i++)
            rises[i] *= smooth_fall(oro_minf(outs[i], far) * per_bank);
}

void grade_ground(const canvas *c, oro_view height, oro_view water)
{
    const oro_rect rect = c->rect;
    const blend b = {height, oro_scratch_view(c->node, 1, rect), oro_scratch_view(c->node, 1, rect),
                     oro_scratch_view(c->node, 1, rect)};
    oro_view_fill(b.weights, rect, 0);
    oro_view_fill(b.rises, rect, 0);
    oro_view_fill(b.outs, rect, INFINITY);
    paint_pieces(c, INFINITY, add_to_blend, &b);
    for (int32_t y = 0; y < rect.height; y++) {
        float *changes = oro_view_row(&b.rises, 0, y), *row = oro_view_row(&height, 0, y);
        const float *outs = oro_view_row(&b.outs, 0, y);
        shape_banks(c->near.items->carve, rect.width, oro_view_row(&b.weights, 0, y), outs,
                    changes);
        /* A bank that would slide into the water ends at its edge. A roadway along the shore stays.
         */
        for (int32_t x = 0; water.data && x < rect.width; x++)
            changes[x] *= outs[x] > 0 ? 1 - unit_clamp(oro_view_row(&water, 0, y)[x]) : 1;
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = pick(changes[x] != 0, row[x] + changes[x], row[x]);
    }
}

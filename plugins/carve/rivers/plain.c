/* Floodplains. Where the ground beside a river is low, the river has taken it down in two steps and
 * left an old channel in it; in dry land, a braid of washes. */
#include "rivers.h"

#include <orograph/kit/noise.h>

/* As shares of the height of the banks: each step, and a channel in it. */
#define STEP 0.3f
#define CHANNEL 0.3f
/* As shares of the plain's breadth: where the steps lie, the least that one takes to rise, and the
 * most more. */
#define INNER_EDGE 0.2f
#define OUTER_EDGE 0.44f
#define RISER 0.04f
#define RAMP 0.25f
/* Its forms fade out between the first two, and its breadth after that. */
#define FADING 0.6f
#define RIM 0.85f
/* The plain ends at ground that is from so many to so many banks above the water. */
#define LOW_GROUND 1.5f
#define HIGH_GROUND 4.0f
/* Some of each bank stays, to hold the water. */
#define MOST_TAKEN 0.85f
/* With less of the usual rain, washes begin to show. */
#define DRY_RAIN 0.6f
#define UNLIMITED 1e9f
enum { SEED_PLAIN = 100, BRAIDS = 3 };

/* What the rivers near each sample of a block make of it. None of these has a step. */
typedef struct {
    float widths; /* as `floodplain` */
    float spacing;
    oro_view ground;
    oro_view shares;  /* of the way across a plain; the least */
    oro_view breadth; /* of the broadest plain */
    oro_view inner;   /* the same, but each falls to half toward its rim */
    oro_view banks;   /* the height that lowering is counted in; 0 off the plains */
    oro_view most;    /* lowering that the waters allow */
} plains;

/* 1 on whole numbers of `phase`, and 0 from `half` beside them. */
ORO_INLINE float thread(float phase, float half)
{
    return smooth_fall(fabsf(phase - oro_roundf(phase)) / half);
}

/* How far a plain is lowered, in banks, at a share `u` of its breadth. `sample` is such a share. */
ORO_INLINE float lowering_at(float u, float fine, float broad, float sample, float dryness)
{
    /* A step is a scarp where the river has lately cut at it, and elsewhere worn to a ramp. */
    const float scarp = oro_maxf(RISER, 2 * sample), half = oro_maxf(0.07f, sample);
    const float inner = smooth_fall((u - INNER_EDGE - 0.3f * fine - 0.5f * broad) /
                                    (scarp + RAMP * smooth_fall(0.6f - 2.5f * broad)));
    const float outer = smooth_fall((u - OUTER_EDGE + 0.6f * broad + 0.15f * fine) /
                                    (scarp + RAMP * smooth_fall(0.5f + 2.5f * fine)));
    const float old = smooth_fall(fabsf(u - 0.24f + 0.3f * broad - 0.7f * fine) / half) *
                      smooth_fall(2.5f * broad + 0.2f);
    const float braid = oro_maxf(thread(BRAIDS * (u + 0.6f * fine), BRAIDS * half),
                                 thread(BRAIDS * (u - 0.4f * fine + broad), BRAIDS * half));
    const float channels = (old + (braid - old) * dryness) * outer * (0.07f / half);
    return STEP * (oro_maxf(inner, dryness * outer) + outer) + CHANNEL * channels;
}

static void survey_run(piece p, float widths, float spacing, sample_run s,
                       const float *restrict beds, const float *restrict ground,
                       float *restrict shares, float *restrict breadths, float *restrict inner,
                       float *restrict banks, float *restrict most)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float breadth = oro_minf(widths * (2 * b.half_width + LEAST_PLAIN), WIDEST_PLAIN);
        const float u = unit_clamp((b.distance - b.half_width) / breadth);
        const float bank = oro_maxf(b.depth * (1 - p.fill), 1e-3f);
        const float above = oro_maxf(ground[i] - water_level(&p, b), 0);
        const float inside = smooth_fall((u - FADING) * (1 / (RIM - FADING)));
        const float low =
            smooth_fall((above / bank - LOW_GROUND) * (1 / (HIGH_GROUND - LOW_GROUND)));
        shares[i] = oro_minf(shares[i], u);
        const float to_edge = unit_clamp((1 - u) * (1 / (1 - RIM)));
        breadths[i] = oro_maxf(breadths[i], breadth * to_edge * to_edge);
        const float to_rim = unit_clamp((RIM - u) * (1 / (RIM - FADING)));
        inner[i] = oro_maxf(inner[i], breadth * to_edge * to_edge * (1 + to_rim) * 0.5f);
        banks[i] = oro_maxf(banks[i], bank * inside * low * smooth_fall(4 * spacing / breadth - 1));
        most[i] = oro_minf(most[i], MOST_TAKEN * above + bank * u * u / oro_maxf(1 - u, 1e-9f));
    }
}

static void survey_piece(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const plains *all = context;
    survey_run(*p, all->widths, all->spacing, s, e->floors ? e->floors : e->beds,
               samples_of(&all->ground, s), samples_of(&all->shares, s),
               samples_of(&all->breadth, s), samples_of(&all->inner, s), samples_of(&all->banks, s),
               samples_of(&all->most, s));
}

/* Noise whose wavelength is a power of two. Each has its own part of the plane. */
ORO_INLINE float wave_at(uint64_t seed, double x, double y, float length)
{
    const double apart = (double)(int32_t)(oro_bitsf(length) >> 23) * 61.8, per_meter = 1 / length;
    return noise_at(seed, x * per_meter + apart, y * per_meter);
}

/* A plain mixes the waves of the powers of two around its breadth, so its forms grow smoothly. On
 * the rim of a broad one they shrink so fast that they would hatch a brook's plain, and are left
 * out. */
static void lower_run(const plains *all, uint64_t seed, sample_run s, const float *restrict rain,
                      float *restrict height)
{
    const float *shares = samples_of(&all->shares, s), *breadths = samples_of(&all->breadth, s);
    const float *banks = samples_of(&all->banks, s), *most = samples_of(&all->most, s);
    const float *inner = samples_of(&all->inner, s), spacing = all->spacing;
    for (int32_t i = 0; i < s.count; i++) {
        const float breadth = oro_maxf(breadths[i], spacing);
        const float power = oro_from_bitsf(oro_bitsf(breadth) & 0x7f800000),
                    past = breadth / power - 1;
        const float first = wave_at(seed, s.x[i], s.y, power);
        const float second = wave_at(seed, s.x[i], s.y, 2 * power);
        const float third = wave_at(seed, s.x[i], s.y, 4 * power);
        const float shown = smooth_fall(2 - 2 * oro_maxf(inner[i], spacing) / breadth);
        const float lowering =
            lowering_at(shares[i], shown * (first + (second - first) * past),
                        shown * (second + (third - second) * past), spacing / breadth,
                        smooth_fall(rain[i] * (1 / DRY_RAIN)));
        height[i] -= oro_minf(banks[i] * lowering, most[i]);
    }
}

void lower_plains(const canvas *on, oro_view rain, oro_view height)
{
    rain = rain.data ? rain : even_view(on, 1);
    oro_node *node = on->node;
    const plains all = {(float)on->near.items->carve->floodplain,
                        (float)node->grid.spacing,
                        height,
                        filled_view(on, 1),
                        filled_view(on, 0),
                        filled_view(on, 0),
                        filled_view(on, 0),
                        filled_view(on, UNLIMITED)};
    for (int64_t i = 0; i < on->near.count; i++)
        for (int64_t k = 0; k < on->pieces[i].count; k++) {
            const earthworks *e = &on->near.items[i];
            const piece p = without_bars(e, e->pieces.items[on->pieces[i].items[k]]);
            if (p.plain > 2 * node->grid.spacing)
                paint_piece(on, e, &p, p.plain, survey_piece, &all);
        }
    const uint64_t seed = oro_hash(node->seed, SEED_PLAIN);
    for (int32_t y = 0; y < on->rect.height; y++)
        for (window run = {0}; next_run(oro_view_row(&all.banks, 0, y), on->rect.width, &run);) {
            const sample_run s = {on->columns + run.left,
                                  oro_grid_y(&node->grid, on->rect.y + y),
                                  run.right - run.left,
                                  run.left,
                                  y,
                                  0};
            lower_run(&all, seed, s, samples_of(&rain, s), samples_of(&height, s));
        }
}

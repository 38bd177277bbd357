/* Bends a stretch: places inflections along it, opens their angles until the river is long enough,
 * and closes them again wherever a bend has no room. */
#include "meander.h"

#include "common/places.h"
#include <orograph/kit/noise.h>

/* In radians. A little wider, and a bend's neck closes; a little less, and it does not show. */
#define WIDEST_ANGLE 1.95
#define LEAST_ANGLE 0.1
/* The most that the belt of bends strays from the given line, in bends' lengths. */
#define WANDER 3.5
/* And so many times that in longer sweeps, without which a brook looks stitched. */
#define SWEEP 2.5
/* Between these gradients a natural river goes from bending freely to running straight. */
#define LAZY_GRADIENT 0.015
#define SWIFT_GRADIENT 0.06
enum { BENDS_A_TRAIN = 4, BENDS_A_SWEEP = 13, BISECTIONS = 9 };
enum { TRAIT_LENGTH, TRAIT_ANGLE, TRAIT_WANDER, TRAIT_SIDE };

/* Luck follows from the place of the start, whatever other rivers there are. */
static uint64_t seed_of(const stretch *s, int64_t trait)
{
    const oro_point start = s->given->paths->points[s->first];
    return oro_hash(place_hash(s->node->seed, start.x, start.y), trait);
}

/* Around 1, and alike for neighbors, so that small bends and wide loops come in trains. */
static double variation(const stretch *s, int64_t bend, int64_t trait)
{
    const uint64_t seed = seed_of(s, trait);
    const double own = 2 * oro_unit(oro_hash(seed, bend)) - 1;
    const double train = noise_at(seed, (double)bend / BENDS_A_TRAIN, 0);
    return oro_exp2(s->options->irregularity * (0.7 * own + 1.5 * train));
}

static void place_inflections(stretch *s)
{
    const oro_point *points = s->given->paths->points;
    const double *widths = s->given->paths->widths;
    ARRAY_PUSH(s->node, &s->inflections,
               (inflection){points[s->first], widths[s->first], .next_point = s->first + 1});
    /* `done` is the share of a bend since the last inflection. */
    double along = 0, done = 0, luck = variation(s, 1, TRAIT_LENGTH);
    for (int64_t i = s->first + 1; i <= s->last; i++) {
        const double length = plan_distance(points[i - 1], points[i]);
        /* A river that starts from nothing would otherwise start with endless tiny bends. */
        const double least_width = oro_max(widths[i - 1], widths[i]) / 8;
        for (double t = 0; t < 1 && length > 0;) {
            const double width = oro_max(oro_mix(widths[i - 1], widths[i], t), least_width);
            const double bend = bend_length(s->options, width) * luck;
            const double end = t + (1 - done) * bend / length;
            done = end < 1 ? 0 : done + (1 - t) * length / bend;
            t = end;
            if (t >= 1)
                break;
            ARRAY_PUSH(s->node, &s->inflections,
                       (inflection){segment_point(points[i - 1], points[i], t),
                                    oro_mix(widths[i - 1], widths[i], t), i, along + t * length,
                                    .source = (double)(i - 1 - s->first) + t});
            luck = variation(s, s->inflections.count, TRAIT_LENGTH);
        }
        along += length;
    }
    /* A sliver of a bend joins the one before it. */
    s->inflections.count -= done < 0.5 && s->inflections.count > 1;
    ARRAY_PUSH(s->node, &s->inflections,
               (inflection){points[s->last], widths[s->last], s->last + 1, along,
                            .source = (double)(s->last - s->first), .is_plain = true});
}

/* Moves the inflections off the given line, in slow swings that die out toward the ends. */
static void wander(const stretch *s)
{
    const uint64_t seed = seed_of(s, TRAIT_WANDER);
    const int64_t last = s->inflections.count - 1;
    const double strength =
        WANDER * s->options->irregularity * oro_min(s->options->sinuosity - 1, 1);
    for (int64_t k = 0; k <= last; k++) {
        inflection *f = &s->inflections.items[k];
        f->at = f->home;
        if (k == 0 || k == last)
            continue;
        const double bend = plan_distance(f[-1].home, f[1].home) / 2;
        const double to_end = (double)(k < last - k ? k : last - k);
        const double swing =
            (to_end == 1 ? 0.4 : 1) * noise_at(seed, (double)k / BENDS_A_TRAIN, 0) +
            SWEEP * oro_smoothstep(0, BENDS_A_SWEEP / 2.0, to_end) *
                noise_at(~seed, (double)k / BENDS_A_SWEEP, 0);
        f->at = plan_step(f->home, plan_right(plan_heading(f[-1].home, f[1].home)),
                          strength * bend * swing);
    }
}

/* Returns the river's length. */
static double set_angles(const stretch *s, double gain)
{
    const double side = seed_of(s, TRAIT_SIDE) & 1 ? 1 : -1;
    double length = 0;
    for (int64_t k = 1; k < s->inflections.count; k++) {
        inflection *f = &s->inflections.items[k];
        const double angle = oro_min(gain * sqrt(variation(s, k, TRAIT_ANGLE)), WIDEST_ANGLE);
        f->angle = k + 1 == s->inflections.count ? 0 : k % 2 ? side * angle : -side * angle;
        length += plan_distance(f[-1].at, f->at) * length_of_bend(f[-1].angle, f->angle);
        if (k % 4096 == 0)
            oro_progress(s->node, 0);
    }
    return length;
}

/* Bisects for the angles that give the sinuosity. */
static void open_angles(const stretch *s)
{
    const double wanted = s->options->sinuosity * ARRAY_LAST(&s->inflections).along;
    double low = 0, high = 2 * WIDEST_ANGLE;
    for (int round = 0; round < BISECTIONS; round++) {
        const double gain = (low + high) / 2;
        *(set_angles(s, gain) < wanted ? &low : &high) = gain;
    }
}

/* The share of its size that a bend keeps, wherever it lies. A river that is too wide for the
 * longest bend has none. */
static double freedom_of(const stretch *s, const inflection *f)
{
    const double gradient = (f->home.z - f[1].home.z) / oro_max(f[1].along - f->along, 1e-9);
    const double widths = 2 * s->options->longest_bend / oro_max(f->width, 1e-9);
    return (s->given->is_natural ? oro_smoothstep(SWIFT_GRADIENT, LAZY_GRADIENT, gradient) : 1) *
           oro_clamp(widths / FEWEST_WIDTHS_A_WAVELENGTH - 1, 0, 1);
}

/* Returns whether any bend changed. One that is as small as can be gives way to the given line. */
static bool shrink_bends(const stretch *s, const double *kept)
{
    bool has_changed = false;
    double before = 1;
    for (int64_t k = 0; k < s->inflections.count; k++) {
        inflection *f = &s->inflections.items[k];
        const double own = f->is_plain ? 1 : kept[k], share = oro_min(own, before);
        if (own < 1)
            f->is_plain = own * oro_max(fabs(f->angle), fabs(f[1].angle)) < LEAST_ANGLE;
        if (share < 1) {
            const bool is_by_plain = f->is_plain || (k && f[-1].is_plain);
            f->angle *= is_by_plain ? 0 : share;
            f->at = is_by_plain ? f->home : segment_point(f->home, f->at, share);
        }
        before = own;
        has_changed |= own < 1;
    }
    return has_changed;
}

static void start_bends(stretch *s)
{
    place_inflections(s);
    wander(s);
    double *kept = oro_scratch(s->node, s->inflections.count, sizeof *kept);
    bool has_any = false;
    for (int64_t k = 0; k + 1 < s->inflections.count; k++) {
        const inflection *f = &s->inflections.items[k];
        kept[k] = same_place(f->at, f[1].at) ? 0 : freedom_of(s, f);
        has_any |= kept[k] > 0;
    }
    if (has_any)
        open_angles(s);
    shrink_bends(s, kept);
}

void bend_stretch(stretch *s)
{
    start_bends(s);
    for (bool has_changed = true; has_changed;) {
        const uint64_t mark = oro_scratch_mark(s->node);
        draw_course(s);
        bool is_bent = false;
        for (int64_t k = 0; k < s->inflections.count; k++)
            is_bent |= !s->inflections.items[k].is_plain;
        has_changed = is_bent && shrink_bends(s, find_room(s));
        oro_scratch_rewind(s->node, mark);
    }
}

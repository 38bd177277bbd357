/* Each ridge is a brink line that winds across the wind. Its low parts travel fastest (Bagnold,
 * 1941), so they lie furthest downwind. Where sand is short only the high parts stand clear of the
 * floor, and those are barchans, with the low parts for horns. */
#include "ground/dunes/ridges.h"

#include <orograph/kit/noise.h>

enum { SEED_BENDS, SEED_TRAINS, SEED_RIDGES };
enum { SEED_WANDER, SEED_CRESCENTS, SEED_SIZE, SEED_KINKS, SEED_HORNS };

#define BEND 1.3f          /* how far neighboring ridges swing together */
#define WANDER 0.75f       /* and each by itself, so that they fork and merge */
#define KINK 0.09f         /* the same within a crescent */
#define CRESCENT_WIDTH 1.1 /* from horn to horn */
#define LONGEST_HORN 0.6f
#define LONGEST_BACK 1.25f
#define LARGEST_SIZE 1.4f
#define LONGEST_SLIP 0.7f /* in plan, even on falling ground */
#define OBLIQUITY 3       /* a horn's slip face reaches so many times its width downwind */

/* How far a ridge's sand lies downwind and upwind of its own place. */
#define DOWNWIND_REACH (BEND + WANDER + KINK + LONGEST_HORN + LONGEST_SLIP)
#define UPWIND_REACH (BEND + WANDER + KINK + LONGEST_BACK)

static brink_point brink_at(uint64_t seed, int64_t ridge, double across)
{
    const uint64_t own = oro_hash(oro_hash(seed, SEED_RIDGES), ridge);
    const double along = (double)ridge;
    const double crescents = across / CRESCENT_WIDTH + oro_unit(own) +
                             1.0 * noise_at(oro_hash(own, SEED_CRESCENTS), across / 1.9, 0);
    /* A row of arches, whose cusps are rounded. */
    const float arch = (float)oro_sin_turns(crescents / 2), cusp = 0.12f;
    const float middle = sqrtf(1 + cusp * cusp);
    const float horn = (middle - sqrtf(arch * arch + cusp * cusp)) / (middle - cusp);
    const float depth = 0.8f + 0.5f * noise_at(oro_hash(own, SEED_HORNS), across / 1.3, 0);
    const float size = 0.95f + 0.6f * noise_at(oro_hash(own, SEED_SIZE), across / 1.7, 0) +
                       0.5f * noise_at(oro_hash(seed, SEED_TRAINS), along / 9, across / 4);
    return (brink_point){BEND * noise_at(oro_hash(seed, SEED_BENDS), along / 6, across / 6) +
                             WANDER * noise_at(oro_hash(own, SEED_WANDER), across / 3.1, 0) +
                             KINK * noise_at(oro_hash(own, SEED_KINKS), across / 0.45, 0),
                         horn * oro_minf(depth, 1), horn,
                         LARGEST_SIZE * oro_smoothstepf(-0.25f, 1.65f, size)};
}

void trace_brinks(oro_node *node, dune_train *train, wind_vector least, wind_vector most)
{
    const int64_t rim = (int64_t)(LONGEST_SLIP / train->step) + 4;
    train->first_ridge = (int64_t)oro_floor(least.downwind - DOWNWIND_REACH) - 1;
    train->first_point = (int64_t)oro_floor(least.across / train->step) - rim;
    train->length = (int64_t)oro_floor(most.across / train->step) + rim - train->first_point;
    const int64_t ridges =
        (int64_t)oro_floor(most.downwind + UPWIND_REACH) + 2 - train->first_ridge;
    train->points = oro_scratch(node, ridges * train->length, sizeof *train->points);
    for (int64_t k = 0; k < ridges; k++)
        for (int64_t i = 0; i < train->length; i++)
            train->points[k * train->length + i] =
                brink_at(train->seed, train->first_ridge + k,
                         (double)(train->first_point + i) * train->step);
}

/* What the supply makes of the ridges. */
typedef struct {
    float horn;  /* how far downwind the ends of a crescent lie */
    float sag;   /* the share of its height that they lack */
    float back;  /* the length of the windward slope */
    float floor; /* the height of the bare ground, which hides all below it */
} dune_form;

static dune_form form_for(const dune_train *train, float supply)
{
    const float covering = 0.72f; /* the supply at which no ground is left bare */
    const float plenty = oro_smoothstepf(0.1f, 0.9f, supply);
    return (dune_form){oro_mixf(LONGEST_HORN, 0.3f, plenty), oro_mixf(0.9f, 0.25f, plenty),
                       oro_mixf(0.8f, LONGEST_BACK, plenty),
                       train->height * LARGEST_SIZE * (1 - sqrtf(sqrtf(supply / covering)))};
}

/* A point of a brink as that form has it. */
typedef struct {
    float offset, height;
} crest;

ORO_INLINE crest crest_of(const dune_train *train, dune_form form, brink_point p)
{
    return (crest){p.offset + form.horn * p.horn, train->height * p.size * (1 - form.sag * p.sag)};
}

/* A quadratic B-spline, `t` steps past the middle one of three points. */
ORO_INLINE brink_point brink_between(const brink_point *p, float t)
{
    const float before = 0.5f * (0.5f - t) * (0.5f - t), after = 0.5f * (0.5f + t) * (0.5f + t);
    const float own = 1 - before - after;
    return (brink_point){before * p[-1].offset + own * p->offset + after * p[1].offset,
                         before * p[-1].horn + own * p->horn + after * p[1].horn,
                         before * p[-1].sag + own * p->sag + after * p[1].sag,
                         before * p[-1].size + own * p->size + after * p[1].size};
}

/* The windward slope, `way` of its length from the brink. It is still rising there. */
static float back_height(const dune_site *site, float height, float way)
{
    const float rest = 1 - way;
    return height * rest * rest * (1 + 1.35f * way) +
           site->riders * oro_smoothstepf(0.02f, 0.35f, way) * oro_smoothstepf(0, 0.25f, rest);
}

/* The highest of the cones at the angle of repose that hang from the brink within `reach`. The site
 * is `downwind` of the ridge's place, and `t` steps past point `p`. */
static float slip_height(const dune_train *train, dune_form form, const dune_site *site,
                         const brink_point *p, float downwind, float t, float reach)
{
    const float step = (float)train->step, repose = train->repose;
    const int32_t count = (int32_t)(reach / step) + 1;
    float highest = 0;
    for (int32_t i = -count; i < count; i++) {
        const crest a = crest_of(train, form, p[i]), b = crest_of(train, form, p[i + 1]);
        const float u = downwind - a.offset, v = (t - (float)i) * step, run = b.offset - a.offset;
        const float top = a.height - site->rise_downwind * u - site->rise_across * v;
        if (top - repose * (oro_maxf(fabsf(u) - fabsf(run), fabsf(v) - step)) <=
            highest - 0.5f * step)
            continue;
        const float length = sqrtf(run * run + step * step), per_length = 1 / length;
        const float along = (u * run + v * step) * per_length;
        const float aside = fabsf(u * step - v * run) * per_length;
        const float rise =
            (b.height - a.height + site->rise_downwind * run + site->rise_across * step) *
            per_length;
        const float lean = rise / sqrtf(oro_maxf(repose * repose - rise * rise, 1e-4f));
        const float apex = oro_clampf(along + aside * lean, 0, length);
        const float distance = sqrtf((apex - along) * (apex - along) + aside * aside);
        highest = oro_maxf(highest, top + rise * apex - repose * distance);
    }
    return highest;
}

/* The greater of two heights that are not negative, with a fillet of up to `width` between. */
static float heap_together(float a, float b, float width)
{
    const float fillet = oro_minf(oro_minf(a, b), width);
    const float overlap = oro_maxf(fillet - fabsf(a - b), 0);
    return oro_maxf(a, b) + overlap * overlap / (4 * fillet + 1e-20f);
}

float sand_depth(const dune_train *train, const dune_site *site)
{
    const dune_form form = form_for(train, site->supply);
    const double place = site->at.across / train->step, nearest = oro_floor(place + 0.5);
    const float t = (float)(place - nearest);
    const float bed =
        sqrtf(site->rise_downwind * site->rise_downwind + site->rise_across * site->rise_across);
    const float run_per_height = 1 / oro_maxf(train->repose - bed, 0.2f);
    const int64_t last = (int64_t)oro_floor(site->at.downwind + UPWIND_REACH);
    float depth = 0;
    for (int64_t k = (int64_t)oro_floor(site->at.downwind - DOWNWIND_REACH) + 1; k <= last; k++) {
        const brink_point *p = train->points + (k - train->first_ridge) * train->length +
                               ((int64_t)nearest - train->first_point);
        const float downwind = (float)(site->at.downwind - (double)k);
        const float roughly = downwind - p->offset;
        if (roughly < -LONGEST_BACK - 0.1f || roughly > LONGEST_HORN + LONGEST_SLIP)
            continue;
        const brink_point point = brink_between(p, t);
        const crest brink = crest_of(train, form, point);
        /* The foot of the back is straighter than the brink, which makes a barchan plump. */
        const float back = form.back + 0.9f * form.horn * point.horn;
        const float past = downwind - brink.offset;
        const float reach = oro_minf(train->height * p->size * run_per_height, LONGEST_SLIP);
        float height = 0;
        if (past <= 0)
            height = back_height(site, brink.height, oro_minf(-past / back, 1));
        else if (past < OBLIQUITY * reach)
            height = slip_height(train, form, site, p, downwind, t, reach);
        depth = heap_together(depth, height, 0.08f * train->height);
    }
    return depth - form.floor;
}

float mean_sand_depth(const dune_train *train, float supply)
{
    return 0.7f * train->height * supply * supply;
}

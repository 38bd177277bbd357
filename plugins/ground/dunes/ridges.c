/* Each ridge is a brink line that winds across the wind. Its low parts travel fastest (Bagnold,
 * 1941), so they lie furthest downwind. Where sand is short only the high parts stand clear of the
 * floor, and those are barchans, with the low parts for horns. */
#include "ground/dunes/ridges.h"
#include "common/patch.h"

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

enum {
    /* Those on each side of the nearest that can reach a place, by the sums of the lengths above.
     */
    RIDGES_UPWIND = 3,
    RIDGES_DOWNWIND = 3,
    LANES = 8,        /* points of a brink that are tried at once */
    MOST_TRIED = 128, /* for one place; more than two of LONGEST_SLIP have */
    BATCH = 64        /* places */
};

/* A ridge's points, with room for their places in some noise. */
typedef struct {
    const dune_train *train;
    double *x, *y;
} tracing;

static const float *noise_along(oro_node *node, tracing t, uint64_t seed, double wavelength,
                                double line)
{
    const int64_t count = t.train->length;
    float *noise = oro_scratch(node, count, sizeof *noise);
    for (int64_t i = 0; i < count; i++)
        t.y[i] = line * wavelength;
    fbm_points(&(fbm){seed, wavelength, 1, 0}, t.x, t.y, count, noise);
    return noise;
}

static void trace_brink(oro_node *node, tracing t, int64_t ridge)
{
    const uint64_t mark = oro_scratch_mark(node), seed = t.train->seed;
    const uint64_t own = oro_hash(oro_hash(seed, SEED_RIDGES), ridge);
    const float *bends = noise_along(node, t, oro_hash(seed, SEED_BENDS), 6, (double)ridge / 6),
                *trains = noise_along(node, t, oro_hash(seed, SEED_TRAINS), 4, (double)ridge / 9),
                *wander = noise_along(node, t, oro_hash(own, SEED_WANDER), 3.1, 0),
                *widths = noise_along(node, t, oro_hash(own, SEED_CRESCENTS), 1.9, 0),
                *sizes = noise_along(node, t, oro_hash(own, SEED_SIZE), 1.7, 0),
                *horns = noise_along(node, t, oro_hash(own, SEED_HORNS), 1.3, 0),
                *kinks = noise_along(node, t, oro_hash(own, SEED_KINKS), 0.45, 0);
    const brink_points p = t.train->points;
    const int64_t count = t.train->length, first = (ridge - t.train->first_ridge) * count;
    const float phase = (float)oro_unit(own), cusp = 0.12f, middle = sqrtf(1 + cusp * cusp);
    INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        /* A row of arches, whose cusps are rounded. */
        const double turns = t.x[i] / (2 * CRESCENT_WIDTH);
        const float arch =
            oro_sin_turnsf((float)(turns - oro_round(turns)) + phase + 0.36f * widths[i]);
        const float sag = (middle - sqrtf(arch * arch + cusp * cusp)) / (middle - cusp);
        p.offset[first + i] = BEND * bends[i] + WANDER * wander[i] + KINK * kinks[i];
        p.horn[first + i] = sag * (0.85f + 0.15f * oro_clampf(2 * horns[i], -1, 1));
        p.sag[first + i] = sag;
        p.size[first + i] =
            LARGEST_SIZE *
            oro_smoothstepf(-0.25f, 1.65f, 0.95f + 0.6f * sizes[i] + 0.5f * trains[i]);
    }
    oro_scratch_rewind(node, mark);
}

void trace_brinks(oro_node *node, dune_train *train, wind_vector least, wind_vector most)
{
    const int64_t rim = (int64_t)(LONGEST_SLIP / train->step) + LANES;
    train->first_ridge = (int64_t)oro_floor(least.downwind) - RIDGES_UPWIND;
    train->first_point = (int64_t)oro_floor(least.across / train->step) - rim;
    train->length = (int64_t)oro_floor(most.across / train->step) + rim - train->first_point;
    const int64_t ridges =
        (int64_t)oro_floor(most.downwind) + RIDGES_DOWNWIND + 2 - train->first_ridge;
    const int64_t count = ridges * train->length;
    float *all = oro_scratch(node, 4 * count, sizeof *all);
    train->points = (brink_points){all, all + count, all + 2 * count, all + 3 * count};
    const tracing t = {train, oro_scratch(node, train->length, sizeof(double)),
                       oro_scratch(node, train->length, sizeof(double))};
    for (int64_t i = 0; i < train->length; i++)
        t.x[i] = (double)(train->first_point + i) * train->step;
    for (int64_t k = 0; k < ridges; k++)
        trace_brink(node, t, train->first_ridge + k);
}

/* What the supply makes of the ridges. */
typedef struct {
    float horn;  /* how far downwind the ends of a crescent lie */
    float sag;   /* the share of its height that they lack */
    float back;  /* the length of the windward slope */
    float floor; /* the height of the bare ground, which hides all below it */
} dune_form;

ORO_INLINE dune_form form_for(const dune_train *train, float supply)
{

    const float plenty = oro_smoothstepf(0.1f, 0.9f, supply);
    return (dune_form){oro_mixf(LONGEST_HORN, 0.3f, plenty), oro_mixf(0.9f, 0.4f, plenty),
                       oro_mixf(0.8f, LONGEST_BACK, plenty),
                       train->height * LARGEST_SIZE *
                           (1 - sqrtf(sqrtf(supply * (1 / COVERING_SUPPLY))))};
}

/* A place as the ridges see it. */
typedef struct {
    float downwind, t;    /* past the place of `ridge`, and steps past `point` */
    int32_t ridge, point; /* counted from the first that was traced */
    float rise_downwind, rise_across, riders;
    float run_per_height; /* of a slip face, at most */
    dune_form form;
} dune_site;

/* A point of a brink as that form has it. */
typedef struct {
    float offset, height;
} crest;

ORO_INLINE crest crest_at(const dune_train *train, dune_form form, int64_t i)
{
    const brink_points p = train->points;
    return (crest){p.offset[i] + form.horn * p.horn[i],
                   train->height * p.size[i] * (1 - form.sag * p.sag[i])};
}

/* A quadratic B-spline, `t` steps past the middle one of three values. */
ORO_INLINE float spline_at(const float *middle, float t)
{
    return *middle + 0.5f * (0.5f - t) * (0.5f - t) * (middle[-1] - *middle) +
           0.5f * (0.5f + t) * (0.5f + t) * (middle[1] - *middle);
}

/* The windward slope, `way` of its length from the brink. It is still rising there. */
static float back_height(const dune_site *site, float height, float way)
{
    const float rest = 1 - way;
    return height * rest * rest * (1 + 1.35f * way) +
           site->riders * oro_smoothstepf(0.02f, 0.35f, way) * oro_smoothstepf(0, 0.25f, rest);
}

/* A site as one ridge sees it: `downwind` of the ridge's place, and `t` steps past a point. */
typedef struct {
    const dune_site *site;
    int64_t point;
    float downwind, t;
} lee;

/* The highest of the cones at the angle of repose that hang from the segment after point `i`. */
static float hang_from_segment(const dune_train *train, dune_form form, lee at, int32_t i)
{
    const float step = (float)train->step, repose = train->repose;
    const float rise_u = at.site->rise_downwind, rise_v = at.site->rise_across;
    const crest a = crest_at(train, form, at.point + i),
                b = crest_at(train, form, at.point + i + 1);
    const float u = at.downwind - a.offset, v = (at.t - (float)i) * step, run = b.offset - a.offset;
    const float length = sqrtf(run * run + step * step), per_length = 1 / length;
    const float along = (u * run + v * step) * per_length,
                aside = fabsf(u * step - v * run) * per_length;
    const float rise = (b.height - a.height + rise_u * run + rise_v * step) * per_length;
    const float lean = rise / sqrtf(oro_maxf(repose * repose - rise * rise, 1e-4f));
    const float apex = oro_clampf(along + aside * lean, 0, length);
    const float distance = sqrtf((apex - along) * (apex - along) + aside * aside);
    return a.height - rise_u * u - rise_v * v + rise * apex - repose * distance;
}

/* The same of all the brink within `reach`. The best point tells which segments to try. */
static float slip_height(const dune_train *train, dune_form form, lee at, float reach)
{
    const float step = (float)train->step, repose = train->repose;
    const float rise_u = at.site->rise_downwind, rise_v = at.site->rise_across;
    const int32_t half = ((int32_t)(reach / step) / (LANES / 2) + 1) * (LANES / 2);
    int32_t best = 0;
    for (int32_t i = 0; i < 2 * half; i++) {
        const crest top = crest_at(train, form, at.point + i - half);
        const float u = at.downwind - top.offset, v = (at.t - (float)(i - half)) * step;
        const float cone = top.height - rise_u * u - rise_v * v - repose * sqrtf(u * u + v * v);
        /* The number rides in the lowest bits, so that one vector maximum finds both. */
        const int32_t marked = (int32_t)(oro_maxf(cone + step, 0) * 0x1p22f) * MOST_TRIED + i;
        best = marked > best ? marked : best;
    }
    if (best < MOST_TRIED)
        return 0;
    const int32_t i = best % MOST_TRIED - half;
    return oro_maxf(
        oro_maxf(hang_from_segment(train, form, at, i - 1), hang_from_segment(train, form, at, i)),
        0);
}

/* The greater of two heights that are not negative, with a fillet of up to `width` between. */
static float heap_together(float a, float b, float width)
{
    const float fillet = oro_minf(oro_minf(a, b), width);
    const float overlap = fillet - fabsf(a - b);
    if (overlap <= 0)
        return oro_maxf(a, b);
    return oro_maxf(a, b) + overlap * overlap / (4 * fillet);
}

static float ridge_height(const dune_train *train, const dune_site *site, int64_t i, float downwind)
{
    const brink_points p = train->points;
    const dune_form form = site->form;
    const float t = site->t, horn = form.horn * spline_at(p.horn + i, t);
    const float size = train->height * spline_at(p.size + i, t);
    const float past = downwind - spline_at(p.offset + i, t) - horn;
    const float reach = oro_minf(size * site->run_per_height, LONGEST_SLIP);
    /* The foot of the back is straighter than the brink, which makes a barchan plump. */
    const float back = form.back + 0.9f * horn;
    if (past < -back || past > OBLIQUITY * reach)
        return 0;
    if (past > 0)
        return slip_height(train, form, (lee){site, i, downwind, t}, reach);
    return back_height(site, size * (1 - form.sag * spline_at(p.sag + i, t)), -past / back);
}

static float depth_at(const dune_train *train, const dune_site *site)
{
    const float upwind = -site->form.back - 0.1f;
    const float lee_side =
        site->form.horn +
        oro_minf(LONGEST_SLIP, OBLIQUITY * LARGEST_SIZE * train->height * site->run_per_height);
    float depth = 0;
    for (int32_t k = -RIDGES_UPWIND; k <= RIDGES_DOWNWIND; k++) {
        const int64_t i = (site->ridge + k) * train->length + site->point;
        const float downwind = site->downwind - (float)k,
                    roughly = downwind - train->points.offset[i];
        if (roughly > upwind && roughly < lee_side)
            depth =
                heap_together(depth, ridge_height(train, site, i, downwind), 0.08f * train->height);
    }
    return depth - site->form.floor;
}

void sand_depths(const dune_train *self, const dune_row *given, float *depths)
{
    const dune_train train = *self;
    const dune_row row = *given;
    const double per_step = 1 / train.step;
    for (int32_t done = 0; done < row.count; done += BATCH) {
        const int32_t count = (int32_t)oro_clampi(row.count - done, 1, BATCH);
        float downwind[BATCH], t[BATCH], runs[BATCH], horn[BATCH], sag[BATCH], back[BATCH],
            floors[BATCH];
        int32_t ridge[BATCH], point[BATCH];
        for (int32_t i = 0; i < count; i++) {
            const double u = row.downwind[done + i], v = row.across[done + i] * per_step;
            const gradient bed = {row.rise_downwind[done + i], row.rise_across[done + i]};
            const dune_form form = form_for(&train, row.supply[done + i]);
            downwind[i] = (float)(u - oro_round(u));
            t[i] = (float)(v - oro_round(v));
            ridge[i] = (int32_t)(oro_round(u) - (double)train.first_ridge);
            point[i] = (int32_t)(oro_round(v) - (double)train.first_point);
            runs[i] = 1 / oro_maxf(train.repose - gradient_length(bed), 0.2f);
            horn[i] = form.horn;
            sag[i] = form.sag;
            back[i] = form.back;
            floors[i] = form.floor;
        }
        for (int32_t i = 0, x = done; i < count; i++, x++) {
            const dune_site site = {downwind[i],
                                    t[i],
                                    ridge[i],
                                    point[i],
                                    row.rise_downwind[x],
                                    row.rise_across[x],
                                    row.riders[x],
                                    runs[i],
                                    {horn[i], sag[i], back[i], floors[i]}};
            depths[x] = row.supply[x] > 0 ? depth_at(&train, &site) : 0;
        }
    }
}

/* The sand on and between brinks: a back that rises to each, and a slip face that falls from it. */
#include "ground/dunes/ridges.h"
#include "common/patch.h"
#include "common/quads.h"
#include "common/ramps.h"

#define LONGEST_BACK 1.25f
#define OBLIQUITY 3 /* a horn's slip face reaches so many times its width downwind */

enum {
    MOST_TRIED = 128, /* points of a brink, for one place; more than two of LONGEST_SLIP have */
    BATCH = VECTOR    /* places */
};

/* What the supply makes of the ridges. */
typedef struct {
    float horn;  /* how far downwind the ends of a crescent lie */
    float sag;   /* the share of its height that they lack */
    float back;  /* the length of the windward slope */
    float floor; /* the height of the bare ground, which hides all below it */
} dune_form;

ORO_INLINE dune_form form_for(const dune_train *train, float supply)
{
    const float plenty = ramp(0, 1, 1.25f * (supply - 0.1f));
    return (dune_form){LONGEST_HORN + (SHORTEST_HORN - LONGEST_HORN) * plenty, 0.9f - 0.5f * plenty,
                       0.8f + (LONGEST_BACK - 0.8f) * plenty,
                       train->height * LARGEST_SIZE *
                           (1 - sqrtf(sqrtf(supply * (1 / COVERING_SUPPLY))))};
}

/* The greater of two heights that are not negative, with a fillet of up to `width` between. */
ORO_INLINE float heap_together(float a, float b, float width)
{
    const float fillet = at_most(oro_minf(a, b), width);
    const float overlap = at_least(fillet - fabsf(a - b), 0);
    return oro_maxf(a, b) + overlap * overlap / (4 * fillet + 1e-20f);
}

/* The windward slope, `way` of its length from the brink. It is still rising there. */
ORO_INLINE float back_height(float height, float riders, float way)
{
    const float rest = 1 - way;
    return height * rest * rest * (1 + 1.35f * way) +
           riders * ramp(0, 1, (way - 0.02f) * 3) * ramp(0, 1, 4 * rest);
}

/* Neighboring places as the ridges see them. A short batch repeats its last. */
typedef struct {
    _Alignas(64) float downwind[BATCH],
        t[BATCH];                       /* past the place of `ridge`; steps past `point` */
    int32_t ridge[BATCH], point[BATCH]; /* counted from the first that was traced */
    float before[BATCH], after[BATCH];  /* the weights of its neighbors, in a B-spline */
    float rise_downwind[BATCH], rise_across[BATCH], riders[BATCH], supply[BATCH];
    float run_per_height[BATCH]; /* of a slip face, at most */
    float horn[BATCH], sag[BATCH], back[BATCH], floor[BATCH];
    float depth[BATCH];
} sites;

static void fill_short_batch(char *into, const char *from, int32_t count, size_t size)
{
    memcpy(into, from, (size_t)count * size);
    for (int32_t i = count; i < BATCH; i++)
        memcpy(into + (size_t)i * size, from + (size_t)(count - 1) * size, size);
}

/* A vector at a time: gcc would copy it in halves, for which a whole load must wait. */
ORO_INLINE void fill_batch(void *into, const void *from, int32_t count, size_t size)
{
    if (count < BATCH)
        fill_short_batch(into, from, count, size);
    for (size_t done = 0; count >= BATCH && done < BATCH * size; done += sizeof(lanes)) {
        lanes part;
        memcpy(&part, (const char *)from + done, sizeof part);
        *(lanes *)((char *)into + done) = part;
    }
}

/* Returns whether any has sand. */
static bool find_sites(const dune_train *train, const dune_row *row, int32_t first,
                       sites *restrict s)
{
    const int32_t left = row->count - first;
    uint32_t any = 0;
    fill_batch(s->supply, row->supply + first, left, sizeof(float));
#pragma GCC unroll 1
    for (int32_t i = 0; i < BATCH; i++)
        any |= s->supply[i] > 0;
    if (!any)
        return false;
    _Alignas(64) double downwind[BATCH], across[BATCH];
    fill_batch(downwind, row->downwind + first, left, sizeof(double));
    fill_batch(across, row->across + first, left, sizeof(double));
    fill_batch(s->rise_downwind, row->rise_downwind + first, left, sizeof(float));
    fill_batch(s->rise_across, row->rise_across + first, left, sizeof(float));
    fill_batch(s->riders, row->riders + first, left, sizeof(float));
    const double per_step = 1 / train->step;
    FOR_LANES (i, BATCH) {
        const double u = downwind[i], v = across[i] * per_step;
        const gradient bed = {s->rise_downwind[i], s->rise_across[i]};
        const dune_form form = form_for(train, at_least(s->supply[i], 0));
        const float t = s->t[i] = (float)(v - oro_round(v));
        s->downwind[i] = (float)(u - oro_round(u));
        s->ridge[i] = (int32_t)(oro_round(u) - (double)train->first_ridge);
        s->point[i] = (int32_t)(oro_round(v) - (double)train->first_point);
        s->before[i] = 0.5f * (0.5f - t) * (0.5f - t);
        s->after[i] = 0.5f * (0.5f + t) * (0.5f + t);
        s->run_per_height[i] = 1 / at_least(train->repose - gradient_length(bed), 0.2f);
        s->horn[i] = form.horn;
        s->sag[i] = form.sag;
        s->back[i] = form.back;
        s->floor[i] = form.floor;
        s->depth[i] = 0;
    }
    return true;
}

/* How far a place lies past that of a ridge. */
ORO_INLINE float downwind_of(const sites *s, int32_t site, int32_t ridge)
{
    return s->downwind[site] - (float)(ridge - s->ridge[site]);
}

/* A point of a brink, as seen from a place: how far upwind it lies, and how high it stands. */
typedef struct {
    float upwind, height;
} crest;

ORO_INLINE crest crest_at(const dune_train *train, const sites *s, int32_t site, float downwind,
                          int64_t i)
{
    const brink_points p = train->points;
    return (crest){downwind - (p.offset[i] + s->horn[site] * p.horn[i]),
                   train->height * p.size[i] * (1 - s->sag[site] * p.sag[i])};
}

/* A slip face is the highest of the cones at the angle of repose that hang from a brink. This finds
 * the best of those from the points within `reach`, in steps from the place's own. */
static int32_t best_cone(const dune_train *train, const sites *s, int32_t site, float downwind,
                         int64_t point, float reach)
{
    const float step = (float)train->step, repose = train->repose;
    const float rise_u = s->rise_downwind[site], rise_v = s->rise_across[site];
    const int32_t half = ((int32_t)(reach / step) / (TRIED_AT_ONCE / 2) + 1) * (TRIED_AT_ONCE / 2);
    int32_t best = 0;
    for (int32_t i = 0; i < 2 * half; i++) {
        const crest top = crest_at(train, s, site, downwind, point + i - half);
        const float u = top.upwind, v = (s->t[site] - (float)(i - half)) * step;
        const float cone = top.height - rise_u * u - rise_v * v - repose * sqrtf(u * u + v * v);
        /* The number rides in the lowest bits, so that one vector maximum finds both. */
        const int32_t marked = (int32_t)(at_least(cone + 1, 0) * 0x1p22f) * MOST_TRIED + i;
        best = marked > best ? marked : best;
    }
    return best % MOST_TRIED - half;
}

/* For each place on a slip face, the point of its best cone between its two neighbors. Other
 * places keep what they had, which is not used. */
typedef struct {
    _Alignas(64) float upwind[3][BATCH], height[3][BATCH];
    float across[BATCH]; /* from the middle one to the place */
} corners;

/* The highest of the cones from the segment after corner `k`. */
ORO_INLINE float hang_from_segment(const dune_train *train, const sites *s, const corners *c,
                                   int32_t k, int32_t i)
{
    const float step = (float)train->step, repose = train->repose;
    const float rise_u = s->rise_downwind[i], rise_v = s->rise_across[i];
    const float u = c->upwind[k][i], v = c->across[i] + (float)(1 - k) * step,
                run = u - c->upwind[k + 1][i];
    const float length = sqrtf(run * run + step * step), per_length = 1 / length;
    const float along = (u * run + v * step) * per_length,
                aside = fabsf(u * step - v * run) * per_length;
    const float rise =
        (c->height[k + 1][i] - c->height[k][i] + rise_u * run + rise_v * step) * per_length;
    const float lean = rise / sqrtf(at_least(repose * repose - rise * rise, 1e-4f));
    const float apex = oro_clampf(along + aside * lean, 0, length);
    const float distance = sqrtf((apex - along) * (apex - along) + aside * aside);
    return c->height[k][i] - rise_u * u - rise_v * v + rise * apex - repose * distance;
}

/* Sets the heights of the places that lie `behind` a ridge's brink. */
static void add_slip_faces(const dune_train *train, int32_t ridge, const sites *s,
                           const float *behind, const float *reaches, corners *restrict c,
                           float *restrict heights)
{
    const int64_t first = ridge * train->length;
    const float *lead = train->points.lead + first;
    int32_t is_near[BATCH], near[BATCH], best[BATCH], count = 0;
    FOR_LANES (i, BATCH)
        is_near[i] = (behind[i] > 0) &
                     (behind[i] < lead[s->point[i]] + 1.15f * reaches[i] + (float)train->step);
    for (int32_t i = 0; i < BATCH; i++) {
        near[count] = i;
        count += is_near[i];
    }
    if (count == 0)
        return;
    /* In loops of their own, the places need not wait for one another. */
    for (int32_t n = 0; n < count; n++)
        best[n] = best_cone(train, s, near[n], downwind_of(s, near[n], ridge),
                            first + s->point[near[n]], reaches[near[n]]);
    for (int32_t n = 0; n < count; n++) {
        const int32_t i = near[n];
        for (int32_t k = 0; k < 3; k++) {
            const crest top = crest_at(train, s, i, downwind_of(s, i, ridge),
                                       first + s->point[i] + best[n] + k - 1);
            c->upwind[k][i] = top.upwind;
            c->height[k][i] = top.height;
        }
        c->across[i] = (s->t[i] - (float)best[n]) * (float)train->step;
    }
    FOR_LANES (i, BATCH) {
        const float face =
            oro_maxf(hang_from_segment(train, s, c, 0, i), hang_from_segment(train, s, c, 1, i));
        heights[i] = is_near[i] ? at_least(face, 0) : heights[i];
    }
}

/* A brink where it passes each place. */
typedef struct {
    _Alignas(64) float offset[BATCH], horn[BATCH], sag[BATCH], size[BATCH];
} brink_places;

ORO_INLINE void find_brink(const quad *points, const sites *s, brink_places *restrict brink)
{
    float *const blends[] = {brink->offset, brink->horn, brink->sag, brink->size};
    for (int32_t first = 0; first < BATCH; first += LANES) {
        const members before = gather_quads(points - 1, sizeof *points, s->point + first),
                      own = gather_quads(points, sizeof *points, s->point + first),
                      after = gather_quads(points + 1, sizeof *points, s->point + first);
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++)
            FOR_LANES (i, LANES)
                blends[k][first + i] = own.of[k][i] +
                                       (before.of[k][i] - own.of[k][i]) * s->before[first + i] +
                                       (after.of[k][i] - own.of[k][i]) * s->after[first + i];
    }
}

static void add_ridge(const dune_train *train, int32_t ridge, sites *restrict s, corners *c)
{
    const int64_t first = ridge * train->length;
    brink_places brink;
    find_brink(train->points.together + first, s, &brink);
    _Alignas(64) float heights[BATCH], behind[BATCH], reaches[BATCH];
    int32_t has_lee = 0;
    FOR_LANES (i, BATCH) {
        const int32_t ahead = ridge - s->ridge[i];
        const float horn = s->horn[i] * brink.horn[i], size = train->height * brink.size[i];
        const bool is_near = (ahead >= -RIDGES_UPWIND) & (ahead <= RIDGES_DOWNWIND);
        const float past = is_near ? downwind_of(s, i, ridge) - brink.offset[i] - horn : -10;
        /* The foot of the back is straighter than the brink, which makes a barchan plump. */
        const float way = at_most(-past / (s->back[i] + 0.9f * horn), 1);
        const float back = back_height(size * (1 - s->sag[i] * brink.sag[i]), s->riders[i], way);
        heights[i] = past > 0 ? 0 : back;
        reaches[i] = at_most(size * s->run_per_height[i], LONGEST_SLIP);
        behind[i] = past < OBLIQUITY * reaches[i] ? past : 0;
        has_lee |= behind[i] > 0;
    }
    if (has_lee)
        add_slip_faces(train, ridge, s, behind, reaches, c, heights);
    FOR_LANES (i, BATCH)
        s->depth[i] = heap_together(s->depth[i], heights[i], 0.08f * train->height);
}

/* Positive floats are in the order of their bits, whose maximum vectorizes. */
static float greatest(const float values[BATCH])
{
    int32_t most = 0;
#pragma GCC unroll 1
    for (int32_t i = 0; i < BATCH; i++)
        most = (int32_t)oro_bitsf(values[i]) > most ? (int32_t)oro_bitsf(values[i]) : most;
    return oro_from_bitsf((uint32_t)most);
}

typedef struct {
    float low, high;
} extent;

/* Places lie along a line, so its ends bound them all. A ridge that is passed over would add 0. */
static void add_ridges(const dune_train *train, sites *s, corners *c)
{
    const bool goes_downwind =
        s->ridge[0] < s->ridge[BATCH - 1] ||
        (s->ridge[0] == s->ridge[BATCH - 1] && s->downwind[0] < s->downwind[BATCH - 1]);
    const int32_t up = goes_downwind ? 0 : BATCH - 1, down = BATCH - 1 - up;
    const int32_t left = s->point[0] < s->point[BATCH - 1] ? s->point[0] : s->point[BATCH - 1];
    const int32_t right = s->point[0] + s->point[BATCH - 1] - left;
    const float slack = 0.01f;
    const float back = greatest(s->back) + slack;
    const float lee_side =
        greatest(s->horn) + slack +
        OBLIQUITY *
            at_most(LARGEST_SIZE * train->height * greatest(s->run_per_height), LONGEST_SLIP);
    for (int32_t ridge = s->ridge[up] - RIDGES_UPWIND; ridge <= s->ridge[down] + RIDGES_DOWNWIND;
         ridge++) {
        const float *offsets = train->points.offset + ridge * train->length;
        extent brink = {offsets[left - 1], offsets[left - 1]};
        for (int32_t i = left; i <= right + 1; i++)
            brink = (extent){oro_minf(brink.low, offsets[i]), oro_maxf(brink.high, offsets[i])};
        if (downwind_of(s, down, ridge) > brink.low - back &&
            downwind_of(s, up, ridge) < brink.high + lee_side)
            add_ridge(train, ridge, s, c);
    }
}

void sand_depths(const dune_train *self, const dune_row *row, float *depths)
{
    const dune_train train = *self;
    sites s;
    corners c = {0};
    for (int32_t first = 0; first < row->count; first += BATCH) {
        if (!find_sites(&train, row, first, &s))
            continue;
        add_ridges(&train, &s, &c);
        FOR_LANES (i, BATCH)
            depths[first + i] = s.supply[i] > 0 ? s.depth[i] - s.floor[i] : 0;
    }
}

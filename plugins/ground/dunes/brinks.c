/* Each ridge is a brink line that winds across the wind. Its low parts travel fastest (Bagnold,
 * 1941), so they lie furthest downwind. Where sand is short only the high parts stand clear of the
 * floor, and those are barchans, with the low parts for horns. */
#include "common/patch.h"
#include "ground/dunes/ridges.h"

enum { SEED_BENDS, SEED_TRAINS, SEED_RIDGES };
enum { SEED_WANDER, SEED_CRESCENTS, SEED_SIZE, SEED_KINKS, SEED_HORNS };

#define BEND 1.3f          /* how far neighboring ridges swing together */
#define WANDER 0.75f       /* and each by itself, so that they fork and merge */
#define KINK 0.09f         /* the same within a crescent */
#define CRESCENT_WIDTH 1.1 /* from horn to horn */

enum {
    SPARSE = 4,      /* a long noise is worked out at one point in so many, and interpolated, */
    FEWEST_KNOTS = 6 /* if that leaves so many in a wavelength */
};

/* A ridge's points, with room for their places in some noise. */
typedef struct {
    const dune_train *train;
    double *x, *y;
    double *knots; /* the sparse ones among `x`, with one more before them and two after */
} tracing;

static float *noise_on_line(oro_node *node, tracing t, fbm noise, double line, const double *x,
                            int64_t count)
{
    float *values = oro_scratch(node, count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        t.y[i] = line * noise.wavelength;
    fbm_points(&noise, x, t.y, count, values);
    return values;
}

static const float *noise_along(oro_node *node, tracing t, uint64_t seed, double wavelength,
                                double line)
{
    const fbm noise = {seed, wavelength, 1, 0};
    const int64_t count = t.train->length;
    if (wavelength < FEWEST_KNOTS * SPARSE * t.train->step)
        return noise_on_line(node, t, noise, line, t.x, count);
    const float *knots = noise_on_line(node, t, noise, line, t.knots, count / SPARSE + 3);
    quad *values = oro_scratch(node, count / SPARSE, sizeof *values);
    quad weights[4];
    for (int32_t k = 0; k < 4; k++)
        for (int32_t phase = 0; phase < SPARSE; phase++)
            weights[k][phase] = catmull_rom_weights((float)phase / SPARSE)[k];
    for (int64_t i = 0; i < count / SPARSE; i++)
        values[i] = (weights[0] * knots[i] + weights[1] * knots[i + 1]) +
                    (weights[2] * knots[i + 2] + weights[3] * knots[i + 3]);
    return (const float *)values;
}

/* A cone of radius r reaches at most 1.12 r - v / 2 downwind, at v across from its apex. */
static void find_leads(const dune_train *train, int64_t first)
{
    const brink_points p = train->points;
    const float *offset = p.offset + first, *horn = p.horn + first, step = (float)train->step;
    const int32_t near =
        (int32_t)(oro_minf(2 * LARGEST_SIZE * train->height, LONGEST_SLIP) / step) + 1;
    float *restrict lead = memset(p.lead + first, 0, (size_t)train->length * sizeof *lead);
    for (int32_t k = -near; k <= near; k++)
        for (int64_t i = near; i < train->length - near; i++) {
            const float longer = horn[i + k] - horn[i];
            lead[i] =
                oro_maxf(lead[i], offset[i + k] - offset[i] +
                                      oro_maxf(LONGEST_HORN * longer, SHORTEST_HORN * longer) -
                                      0.5f * step * fabsf((float)k));
        }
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
    for (int64_t i = first; i < first + count; i++)
        p.together[i] = (quad){p.offset[i], p.horn[i], p.sag[i], p.size[i]};
    find_leads(t.train, first);
    oro_scratch_rewind(node, mark);
}

void trace_brinks(oro_node *node, dune_train *train, wind_vector least, wind_vector most)
{
    const int64_t rim = (int64_t)(LONGEST_SLIP / train->step) + TRIED_AT_ONCE;
    train->first_ridge = (int64_t)oro_floor(least.downwind) - RIDGES_UPWIND;
    const int64_t first = (int64_t)oro_floor(least.across / train->step) - rim,
                  end = (int64_t)oro_floor(most.across / train->step) + rim;
    train->first_point = first & -SPARSE;
    train->length = ((end + SPARSE - 1) & -SPARSE) - train->first_point;
    const int64_t ridges =
        (int64_t)oro_floor(most.downwind) + RIDGES_DOWNWIND + 2 - train->first_ridge;
    const int64_t count = ridges * train->length;
    float *all = oro_scratch(node, 5 * count, sizeof *all);
    train->points = (brink_points){all,
                                   all + count,
                                   all + 2 * count,
                                   all + 3 * count,
                                   all + 4 * count,
                                   oro_scratch(node, count, sizeof(quad))};
    const tracing t = {train, oro_scratch(node, train->length, sizeof(double)),
                       oro_scratch(node, train->length, sizeof(double)),
                       oro_scratch(node, train->length, sizeof(double))};
    for (int64_t i = 0; i < train->length; i++)
        t.x[i] = (double)(train->first_point + i) * train->step;
    for (int64_t i = 0; i < train->length / SPARSE + 3; i++)
        t.knots[i] = (double)(train->first_point + SPARSE * (i - 1)) * train->step;
    for (int64_t k = 0; k < ridges; k++)
        trace_brink(node, t, train->first_ridge + k);
}

/* What the first level does to the design besides cutting it.
 *
 * A closed basin has no relief above its river, and would end as a flat with hills standing in it
 * like islands. So it is raised, hills and all, and the rivers' mouths on the map's edge are
 * lowered. Both go by how rugged the country is, which leaves a true plain alone. */
#include "erosion/erode/landscape.h"
#include <orograph/kit/noise.h>

enum {
    ROUNDS = 2,       /* a raised basin may spill by another pass */
    STREAM = 64,      /* cells drained, beyond which a stream's grade falls off */
    LARGE_RIVER = 120 /* cells drained, from which a mouth is lowered in full */
};

#define NEIGHBORHOOD 1.6f  /* cells over which to blur: enough to carry small hills along */
#define RAISED_SHARE 0.55f /* of a basin's depth, in each round */
#define GRADE 0.18f        /* of the ruggedness: the least slope of a stream */
#define CONCAVITY 0.2f     /* the exponent by which that falls with the drained area */
#define MOUTH_DEPTH 9      /* in falls of the ruggedness over a cell */
#define RIM_SHARE 0.4f     /* of that, how far the rim between the mouths goes down */
#define FREEBOARD 0.8f /* of a mouth's height above the sea, or above 0: the most that it loses */

#define PLAIN_WAVELENGTH 3  /* of the stretches of coast that have a plain, in feature sizes */
#define HINTERLAND 7        /* cells: the deviation over which a coast's relief is taken */
#define PLAIN_HEIGHT 1.3f   /* of that relief: no higher ground is pressed down */
#define PLAIN_PRESSING 0.9f /* of the lowest ground's height */
#define NEAR_SEA 0.15f      /* of the hinterland, the share of sea from which plains are whole */

/* Fills `spare` with how far each cell lies under the least slope that would drain it. */
static void measure_depth(landscape *land, const float *ruggedness)
{
    const drainage *d = &land->drainage;
    float *graded = land->spare;
    fill_pits(land, graded);
    drainage_sort(land->node, &land->drainage);
    gather_water(land);
    for (int32_t i = land->cells; i-- > 0;) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        const float easing =
            land->water[cell] > STREAM ? oro_powf(land->water[cell] / STREAM, -CONCAVITY) : 1;
        if (next != cell && land->role[cell] == LAND)
            graded[cell] = oro_maxf(graded[cell], graded[next] + GRADE * ruggedness[cell] * easing);
    }
    for (int32_t i = 0; i < land->cells; i++)
        graded[i] -= land->rock[i];
}

/* Low ground rises by no more than a few times its height, so that the shore stays low. */
static void raise_basins(landscape *land, const float *ruggedness, float share)
{
    measure_depth(land, ruggedness);
    blur_plane(land->node, as_patch(land, land->spare), NEIGHBORHOOD);
    for (int32_t i = 0; i < land->cells; i++) {
        const float rise = oro_minf(RAISED_SHARE * share * land->freedom[i] * land->spare[i],
                                    4 * oro_maxf(land->rock[i] - land->setting->sea_level, 0));
        land->rock[i] += rise;
        land->start[i] += rise;
    }
}

static void lower_mouths(const landscape *land, const float *ruggedness, float share)
{
    const float sea = land->setting->sea_level > ABSENT ? land->setting->sea_level : 0;
    for (int32_t i = 0; i < land->cells; i++) {
        const float size =
            oro_mixf(RIM_SHARE, 1, oro_smoothstepf(RIVER_CELLS, LARGE_RIVER, land->water[i]));
        const float depth = MOUTH_DEPTH * share * size * ruggedness[i], above = land->rock[i] - sea;
        if (land->role[i] == RIM)
            land->rock[i] -= above >= 0 ? oro_minf(depth, FREEBOARD * above) : depth;
    }
}

void drain_basins(landscape *land)
{
    const float *ruggedness = measure_ruggedness(land, NEIGHBORHOOD);
    const float share = land->pace * land->share * land->setting->drain;
    for (int32_t round = 0; round < ROUNDS; round++)
        raise_basins(land, ruggedness, share);
    if (land->setting->top == 0)
        lower_mouths(land, ruggedness, share);
    hold_kept(land);
}

void plane_coast(const landscape *land)
{
    const setting *s = land->setting;
    if (s->sea_level == ABSENT)
        return;
    float *relief = new_plane(land), *sea = new_plane(land);
    for (int32_t i = 0; i < land->cells; i++) {
        relief[i] = oro_maxf(land->ground[i] - s->sea_level, 0);
        sea[i] = relief[i] > 0 ? 0.0f : 1.0f;
    }
    blur_plane(land->node, as_patch(land, relief), HINTERLAND);
    blur_plane(land->node, as_patch(land, sea), HINTERLAND);
    const uint64_t seed = oro_hash(land->seed, COAST);
    const double wavelength = PLAIN_WAVELENGTH * s->feature_size;
    for (int32_t i = 0; i < land->cells; i++) {
        if (sea[i] <= 0 || land->role[i] != LAND)
            continue;
        const float noise = noise_at(seed, patch_x(&land->frame, i % land->width) / wavelength,
                                     patch_y(&land->frame, i / land->width) / wavelength);
        const float top = PLAIN_HEIGHT * land->pace * land->share * s->plains * relief[i] *
                          oro_smoothstepf(-0.15f, 0.4f, noise) *
                          oro_smoothstepf(0, NEAR_SEA, sea[i]);
        const float pressing = 1 - oro_smoothstepf(0.4f * top, top, land->ground[i] - s->sea_level);
        land->rock[i] -= PLAIN_PRESSING * pressing * land->freedom[i] *
                         oro_maxf(land->rock[i] - s->sea_level, 0);
    }
}

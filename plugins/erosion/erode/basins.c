/* A closed basin in the input has no relief above its river, and would end as a flat with hills
 * standing in it like islands. So before any erosion it is raised, hills and all, and the rivers'
 * mouths on the map's edge are lowered. Both go by how rugged the country is, which leaves a true
 * plain alone. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

enum {
    ROUNDS = 2,       /* a raised basin may spill by another pass */
    NEIGHBORHOOD = 4, /* cells over which to blur: wide enough to carry the hills along */
    STREAM = 64,      /* cells drained, beyond which a stream's grade falls off */
    LARGE_RIVER = 200 /* cells drained, from which a mouth is lowered in full */
};

#define RAISED_SHARE 0.6f /* of a basin's depth, in each round */
#define GRADE 0.18f       /* of the ruggedness: the least slope of a stream */
#define CONCAVITY 0.2f    /* the exponent by which that falls with the drained area */
#define MOUTH_DEPTH 5     /* in falls of the ruggedness over a cell */

static float freedom_at(const landscape *land, int64_t cell)
{
    return land->freedom.at ? land->freedom.at[cell] : 1;
}

/* Fills `spare` with how far each cell lies under the least slope that would drain it. */
static void measure_depth(landscape *land, field ruggedness)
{
    const drainage *d = &land->drainage;
    float *graded = land->spare.at;
    fill_pits(land, land->spare);
    drainage_sort(land->node, &land->drainage);
    gather_water(land);
    for (int64_t i = field_cells(land->rock); i-- > 0;) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        heed_stop_at(land->node, i);
        const float easing = oro_powf(oro_maxf(land->water.at[cell] / STREAM, 1), -CONCAVITY);
        if (next != cell)
            graded[cell] =
                oro_maxf(graded[cell], graded[next] + GRADE * ruggedness.at[cell] * easing);
    }
    for (int64_t i = 0; i < field_cells(land->rock); i++)
        graded[i] -= land->rock.at[i];
}

/* Low ground rises by no more than a few times its height, so that the shore stays put. */
static void raise_basins(landscape *land, field ruggedness)
{
    const setting *s = land->setting;
    float *h = land->rock.at;
    measure_depth(land, ruggedness);
    field_blur(land->node, land->spare, NEIGHBORHOOD);
    for (int64_t i = 0; i < field_cells(land->rock); i++) {
        const float rise = RAISED_SHARE * s->drain * freedom_at(land, i) * land->spare.at[i];
        h[i] += oro_minf(rise, 4 * oro_maxf(h[i] - s->sea_level, 0));
        land->start.at[i] = h[i];
    }
}

static void lower_mouths(const landscape *land, field ruggedness)
{
    const setting *s = land->setting;
    float *h = land->rock.at;
    for (uint32_t i = 0; i < field_cells(land->rock); i++) {
        const float size = oro_smoothstepf(RIVER_CELLS, LARGE_RIVER, land->water.at[i]);
        const float depth = MOUTH_DEPTH * s->drain * size * freedom_at(land, i) * ruggedness.at[i];
        if (drainage_is_outlet(&land->drainage, i) && h[i] > s->sea_level && depth > 0)
            h[i] = oro_maxf(h[i] - depth, lowest_edge(land));
    }
}

void drain_basins(landscape *land)
{
    field ruggedness = field_create(land->node, land->rock.width, land->rock.height);
    measure_ruggedness(land, ruggedness, NEIGHBORHOOD);
    for (int32_t round = 0; round < ROUNDS; round++)
        raise_basins(land, ruggedness);
    lower_mouths(land, ruggedness);
    hold_kept(land);
    field_release(land->node, &ruggedness);
}

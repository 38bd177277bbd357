/* Each pit cuts a way to lower ground nearby, or else holds a lake. A cut only ever lowers cells,
 * each toward a lower neighbor, so cuts make no pits and their order does not matter. */
#include "erosion/erode/continents.h"

#include "erosion/erode/search.h"
#include <orograph/kit/stop.h>

enum { SMALLEST_LAKE = 12, LARGEST_LAKE = 60 /* cells */ };

/* A river lies this share of the way down to where it will be so many steps on, or it would run
 * along the tops of what finer levels add. */
enum { DEEPENING_STEPS = 8, LARGE_RIVER = 200 /* cells drained, from which it does in full */ };
#define DEEPENING 0.7f
#define VALLEY_SHARE 0.3f /* of a river's depth, what its whole cell loses */

/* What a river too long to count is taken to drain, in cells. It grows toward that over the last
 * part of the count, so that its water never falls. */
#define MOST_WATER (LONGEST_COUNT * LONGEST_COUNT / 2.0f)
#define GROWING_FROM 0.75f

/* Leaves the pits that found no way in `sinks`, and returns their count. */
static int32_t cut_ways_out(landscape *land, search *finder, int32_t *sinks)
{
    float *cut = copy_of_plane(land, land->rock);
    int32_t sink_count = 0;
    for (int32_t pit = 0; pit < land->cells; pit++) {
        if (land->role[pit] != LAND || !is_pit(land, pit))
            continue;
        heed_stop(land->node);
        const int32_t count = find_way_out(finder, pit, land->rock[pit], SPILL_RADIUS, true);
        sinks[sink_count] = pit;
        sink_count += !count;
        for (int32_t i = 1; i < count - 1; i++) {
            const float z = oro_mixf(land->rock[pit], land->rock[finder->cells[count - 1]],
                                     (float)i / (float)(count - 1));
            cut[finder->cells[i]] = oro_minf(cut[finder->cells[i]], z);
        }
    }
    land->rock = cut;
    return sink_count;
}

static void fill_sinks(landscape *land, search *finder, const int32_t *sinks, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const uint64_t chance = oro_hash2(land->seed, land->frame.rect.x + sinks[i] % land->width,
                                          land->frame.rect.y + sinks[i] / land->width);
        const int32_t most = SMALLEST_LAKE + (int32_t)(chance % (LARGEST_LAKE - SMALLEST_LAKE));
        if (is_pit(land, sinks[i]))
            flood_basin(land, finder, sinks[i], (lake_size){1, most, LAKE_RADIUS});
    }
    for (int32_t i = 0; i < land->cells; i++)
        if (land->role[i] == NEW_LAKE) {
            land->role[i] = FLOODED;
            land->rock[i] = land->base[i];
        }
}

static void limit_water(const landscape *land, float *drained)
{
    const drainage *d = &land->drainage;
    float *steps = plane_of_value(land, 0);
    for (int32_t i = 0; i < land->cells; i++) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        if (next != cell)
            steps[next] = oro_maxf(steps[next], steps[cell] + 1);
        const float length =
            oro_smoothstepf(GROWING_FROM * LONGEST_COUNT, LONGEST_COUNT, steps[cell]);
        land->water[cell] = oro_mixf(oro_minf(land->water[cell], MOST_WATER), MOST_WATER, length);
        drained[cell] = oro_minf(drained[cell], LARGE_RIVER);
    }
}

/* Upstream first, so that what lies below is still as it was. */
static void deepen_rivers(const landscape *land, const float *drained)
{
    const drainage *d = &land->drainage;
    for (int32_t i = 0; i < land->cells; i++) {
        const uint32_t cell = d->order[i];
        uint32_t below = cell;
        for (int32_t step = 0; step < DEEPENING_STEPS && drained[cell] >= RIVER_CELLS / 2.0f;
             step++)
            below = drainage_receiver(d, below);
        land->rock[cell] += DEEPENING * land->pace * sqrtf(drained[cell] / LARGE_RIVER) *
                            (land->rock[below] - land->rock[cell]);
    }
}

void drain_continents(landscape *land)
{
    search finder = {.land = land};
    int32_t *sinks = oro_scratch(land->node, land->cells, sizeof *sinks);
    fill_sinks(land, &finder, sinks, cut_ways_out(land, &finder, sinks));
    search_end(&finder);

    route_water(land);
    gather_water(land);
    float *drained = plane_of_value(land, 1);
    pass_downstream(land, drained);
    limit_water(land, drained);
    deepen_rivers(land, drained);
    find_new_rivers(land, land->rock, drained);
    for (int32_t i = 0; i < land->cells; i++)
        if (land->role[i] == LAND)
            land->rock[i] = oro_mixf(land->ground[i], land->rock[i], VALLEY_SHARE);
}

/* Waves come in from the open sea in straight lines. Land stops them, and behind it they grow again
 * with the fetch. Each line is followed back from the shore, over coarser charts as it gets
 * further.
 */
#include "erosion/coast/shore.h"

#define FULL_FETCH 15000 /* meters of water over which the wind raises a full sea */
#define AMBIENT 0.04f    /* the waves from any side, against those from the main one */
#define STOPPING                                                                                   \
    0.75f           /* the share of the waves that a step over land stops; the rest bend round     \
                     */
#define SPENT 0.02f /* a share that is not worth following */

/* In a chart's cells: how far a line is followed on it, by what steps, and how far from the tile
 * it may start. */
enum { CHART_REACH = 16, STEP = 2, CHART_RIM = 4 };

static int32_t count_charts(const oro_node *node, const coast *c)
{
    const int32_t last = level_with_cells(node, (double)FULL_FETCH / CHART_REACH);
    const int64_t wanted = 1 + (last - c->level + LEVELS_A_CHART - 1) / LEVELS_A_CHART;
    return (int32_t)oro_clampi(wanted, 1, MOST_CHARTS);
}

uint32_t levels_of_charts(const oro_node *node, const coast *c)
{
    uint32_t levels = 0;
    for (int32_t i = 0; i < count_charts(node, c); i++)
        levels |= 1U << (c->level + i * LEVELS_A_CHART);
    return levels;
}

static patch chart_on(oro_node *node, const coast *c, int32_t level, patch tile)
{
    const lattice on = lattice_of(node, level);
    const int32_t reach = CHART_REACH + CHART_RIM + 1;
    const oro_rect rect = oro_rect_grown(lattice_covering(&on, tile), reach, reach);
    const patch chart =
        heights_above_sea(node, read_lattice(node, COAST_GROUND, &on, rect), c->sea_level);
    for (int32_t y = 0; y < chart.rect.height; y++)
        for (int32_t x = 0; x < chart.rect.width; x++)
            patch_row(&chart, y)[x] = patch_row(&chart, y)[x] <= 0 ? 1 : 0;
    return chart;
}

static float weight_of(int32_t direction)
{
    const float facing = oro_maxf(oro_cos_turnsf((float)direction / WAVE_DIRECTIONS), 0);
    return AMBIENT + facing * facing * facing;
}

waters chart_waters(oro_node *node, const coast *c, patch tile)
{
    const oro_grid *grid = &node->finest;
    waters sea = {.count = count_charts(node, c),
                  .map = {oro_grid_x(grid, -grid->margin), oro_grid_y(grid, -grid->margin),
                          oro_grid_x(grid, grid->width - 1 + grid->margin),
                          oro_grid_y(grid, grid->height - 1 + grid->margin)}};
    for (int32_t i = 0; i < sea.count; i++)
        sea.charts[i] = chart_on(node, c, c->level + i * LEVELS_A_CHART, tile);
    float onshore = 0;
    for (int32_t direction = -WAVE_DIRECTIONS / 4; direction < WAVE_DIRECTIONS / 4; direction++)
        onshore += weight_of(direction);
    for (int32_t direction = 0; direction < WAVE_DIRECTIONS; direction++) {
        const double turns = c->waves_from / 360.0 + (double)direction / WAVE_DIRECTIONS;
        sea.swells[direction].east = (float)oro_sin_turns(turns);
        sea.swells[direction].south = (float)-oro_cos_turns(turns);
        sea.swells[direction].weight = weight_of(direction) / onshore;
    }
    return sea;
}

/* The meters to where a line leaves low..high, going `speed` along that axis. */
static double way_out(double from, double speed, double low, double high)
{
    return speed == 0 ? INFINITY : ((speed > 0 ? high : low) - from) / speed;
}

/* The share of a full sea that arrives from one direction. */
static float arriving(const waters *sea, double x, double y, float east, float south)
{
    const float open_sea =
        (float)oro_min(oro_min(way_out(x, east, sea->map.west, sea->map.east),
                               way_out(y, south, sea->map.north, sea->map.south)),
                       FULL_FETCH);
    float passing = 1, fetch = 0, gone = 0;
    for (int32_t i = 0; i < sea->count; i++) {
        const patch *chart = &sea->charts[i];
        const float cell = (float)chart->cell;
        const float column = (float)((x - patch_x(chart, 0)) / cell + 0.5),
                    row = (float)((y - patch_y(chart, 0)) / cell + 0.5);
        for (int32_t cells = i ? (CHART_REACH >> LEVELS_A_CHART) + STEP : STEP;
             cells <= CHART_REACH; cells += STEP) {
            const float distance = (float)cells * cell;
            if (distance > open_sea)
                return (fetch + passing * (FULL_FETCH - gone)) / FULL_FETCH;
            fetch += passing * (distance - gone);
            gone = distance;
            const float water = patch_row(
                chart,
                (int32_t)(row + (float)cells * south))[(int32_t)(column + (float)cells * east)];
            passing *= 1 - STOPPING * (1 - water);
            if (passing < SPENT)
                return fetch / FULL_FETCH;
        }
    }
    return (fetch + passing * (FULL_FETCH - gone)) / FULL_FETCH;
}

float wave_energy(const waters *sea, double x, double y)
{
    float energy = 0;
    for (int32_t i = 0; i < WAVE_DIRECTIONS; i++)
        energy +=
            sea->swells[i].weight * arriving(sea, x, y, sea->swells[i].east, sea->swells[i].south);
    return oro_minf(energy, 1);
}

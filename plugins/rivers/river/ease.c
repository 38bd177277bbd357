/* Brings a line from the lattice onto the map: takes out its stair steps, lets it slide into the
 * bed that finer ground shows, and finds its mouth. */
#include "river.h"

#include <orograph/kit/grid.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

enum { EASING_PASSES = 12, MOST_CELLS_TO_SHORE = 3, PROBES = 9 /* across the line */ };

/* In cells: how far a point may move, and the height above the lowest probe at which another
 * counts a quarter as much. */
#define MOST_MOVE 0.49
#define BED_HEIGHT 0.01
/* Samples show more than others that are this many times as far apart. */
#define FINER 1.5

static oro_point kept_near(oro_point home, oro_point at, double most)
{
    const double moved = plan_distance(home, at);
    return moved > most ? segment_point(home, at, most / moved) : at;
}

static void smooth(const oro_point *homes, oro_point *line, int64_t count, double most)
{
    oro_point before = line[0];
    for (int64_t i = 1; i + 1 < count; i++) {
        const oro_point eased =
            segment_point(line[i], segment_point(before, line[i + 1], 0.5), 0.6);
        before = line[i];
        line[i] = kept_near(homes[i], eased, most);
    }
}

/* A mean, and not the lowest probe, so that slightly other ground moves it only slightly. */
static oro_point middle_of_bed(const oro_point probes[PROBES], double height)
{
    double lowest = INFINITY, sum = 0, moment = 0;
    for (int32_t k = 0; k < PROBES; k++)
        lowest = oro_min(lowest, probes[k].z);
    for (int32_t k = 0; k < PROBES; k++) {
        const double nearness = height / (height + probes[k].z - lowest);
        sum += nearness * nearness;
        moment += nearness * nearness * k / (PROBES - 1);
    }
    return segment_point(probes[0], probes[PROBES - 1], moment / sum);
}

/* Looks on a level, across a strip as wide as the coarser samples that the line came from. */
static void find_bed(const river *r, oro_node *node, int32_t level, double strip,
                     const oro_point *homes, oro_point *line, int64_t count)
{
    const double cell = r->lattice.spacing;
    if (count < 3 || FINER * grid_on(node->in[RIVER_GROUND], level).spacing >= strip)
        return;
    oro_point *probes = oro_scratch(node, PROBES * count, sizeof *probes);
    for (int64_t i = 1; i + 1 < count; i++) {
        const oro_point across = plan_right(plan_tangent(line[i - 1], line[i], line[i + 1]));
        for (int32_t k = 0; k < PROBES; k++)
            probes[PROBES * (i - 1) + k] =
                plan_step(line[i], across, strip * ((double)k / (PROBES - 1) - 0.5));
    }
    oro_drape_level(node, RIVER_GROUND, level, probes, PROBES * (count - 2));
    for (int64_t i = 1; i + 1 < count; i++)
        line[i] = kept_near(homes[i], middle_of_bed(probes + PROBES * (i - 1), BED_HEIGHT * cell),
                            MOST_MOVE * cell);
    smooth(homes, line, count, MOST_MOVE * cell);
}

void ease_line(const river *r, oro_node *node, oro_point *line, int64_t count)
{
    const uint64_t mark = oro_scratch_mark(node);
    oro_point *homes = oro_scratch(node, count, sizeof *homes);
    memcpy(homes, line, (size_t)count * sizeof *homes);
    for (int32_t pass = 0; pass < EASING_PASSES; pass++)
        smooth(homes, line, count, MOST_MOVE * r->lattice.spacing);
    find_bed(r, node, ORO_DRAFT, r->lattice.spacing, homes, line, count);
    find_bed(r, node, r->bed_level, node->in[RIVER_GROUND]->draft.spacing, homes, line, count);
    oro_scratch_rewind(node, mark);
}

oro_point true_mouth(const river *r, oro_node *node, oro_point mouth)
{
    const oro_grid *grid = &node->in[RIVER_GROUND]->grid;
    const bool has_lakes = node->in[RIVER_LAKES]->type;
    const box map = box_of_rect(grid, oro_grid_rect(grid));
    if (mouth.x <= map.west || mouth.x >= map.east || mouth.y <= map.north || mouth.y >= map.south)
        return mouth;
    const double reach = MOST_CELLS_TO_SHORE * oro_max(r->lattice.spacing, grid->spacing);
    const oro_rect near =
        grid_rect_within(grid, oro_grid_rect(grid), box_around(mouth, mouth, reach));
    const uint64_t mark = oro_scratch_mark(node);
    const oro_view ground = oro_read(node, RIVER_GROUND, near);
    const oro_view lakes = has_lakes ? oro_read(node, RIVER_LAKES, near) : ground;
    oro_point best = mouth;
    double least = INFINITY;
    for (int32_t y = 0; y < near.height; y++)
        for (int32_t x = 0; x < near.width; x++) {
            const oro_point at = {oro_grid_x(grid, near.x + x), oro_grid_y(grid, near.y + y), 0};
            const bool is_wet = oro_view_row(&ground, 0, y)[x] <= (float)r->sea_level ||
                                (has_lakes && is_lake(oro_view_row(&lakes, 0, y)[x]));
            if (is_wet && plan_distance_squared(mouth, at) < least) {
                least = plan_distance_squared(mouth, at);
                best = at;
            }
        }
    oro_scratch_rewind(node, mark);
    return best;
}

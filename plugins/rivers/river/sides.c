/* The `tiles` output: for each cell, which of its sides have a river, and which are coast. */
#include "river.h"

#include "common/places.h"
#include <orograph/kit/segment.h>

enum { MOST_SIDES = 53 /* bits of a double */ };

/* Where the rivers go from each of their points. No two share one. */
typedef struct {
    place_table starts;
    oro_point *next;
} river_steps;

static river_steps list_steps(oro_node *node, const oro_paths *paths)
{
    const int64_t count = paths->starts[paths->count];
    river_steps steps = {place_table_create(node, count),
                         oro_scratch(node, count + 1, sizeof(oro_point))};
    for (int64_t p = 0; p < paths->count; p++)
        for (const oro_point *at = paths->points + paths->starts[p];
             at + 1 < paths->points + paths->starts[p + 1]; at++)
            steps.next[place_number(node, &steps.starts, at->x, at->y)] = at[1];
    return steps;
}

/* A river's last step may end on the way, at the shore. */
static bool flows(const river_steps *steps, oro_point from, oro_point to)
{
    const int32_t step = place_find(&steps->starts, from.x, from.y);
    return step >= 0 && plan_distance_squared(plan_heading(from, steps->next[step]),
                                              plan_heading(from, to)) < 1e-12;
}

static bool has_river(const river *r, const oro_cells *cells, const river_steps *steps, oro_edge e)
{
    oro_point a = cells->corners[e.corners[0]], b = cells->corners[e.corners[1]];
    if (r->route == ROUTE_CENTERS) {
        b = e.sites[1] < 0 ? segment_point(a, b, 0.5) : cells->sites[e.sites[1]];
        a = cells->sites[e.sites[0]];
    }
    return flows(steps, a, b) || flows(steps, b, a);
}

const oro_points *list_sides(const river *r, oro_node *node, const oro_paths *paths)
{
    const oro_cells *cells = node->in[RIVER_CELLS]->geometry;
    oro_points *tiles = oro_alloc(node, 1, sizeof *tiles);
    *tiles = (oro_points){.size = sizeof *tiles, .points = oro_alloc(node, 0, sizeof(oro_point))};
    if (r->route == ROUTE_FLOW)
        return tiles;

    const int64_t count = cells->site_count;
    oro_point *sites = oro_alloc(node, count, sizeof *sites);
    memcpy(sites, cells->sites, (size_t)count * sizeof *sites);
    oro_drape(node, RIVER_GROUND, sites, count);

    const river_steps steps = list_steps(node, paths);
    double *rivers = oro_alloc(node, 2 * count, sizeof *rivers), *coasts = rivers + count;
    for (int32_t cell = 0; cell < count; cell++)
        for (int32_t k = 0; k < cells->starts[cell + 1] - cells->starts[cell] && k < MOST_SIDES;
             k++) {
            const oro_edge e = cells->edges[cells->cell_edges[cells->starts[cell] + k]];
            const int32_t other = e.sites[e.sites[0] == cell];
            const double bit = (double)((int64_t)1 << k);
            if (has_river(r, cells, &steps, e))
                rivers[cell] += bit;
            if (other >= 0 && (sites[cell].z > r->sea_level) != (sites[other].z > r->sea_level))
                coasts[cell] += bit;
        }
    place_table_release(node, &steps.starts);

    oro_field *fields = oro_alloc(node, 2, sizeof *fields);
    fields[0] = (oro_field){"rivers", ORO_FIELD_DOUBLE, 1, rivers};
    fields[1] = (oro_field){"coast", ORO_FIELD_DOUBLE, 1, coasts};
    *tiles = (oro_points){
        .size = sizeof *tiles, .field_count = 2, .count = count, .points = sites, .fields = fields};
    return tiles;
}

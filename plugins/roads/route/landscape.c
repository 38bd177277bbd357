/* Chooses the scale of the search, and what a meter of road costs on each plot. */
#include "route.h"

/* A road across a slope of this much costs double, for the shelf that it needs. */
#define COSTLY_SLOPE 0.6f
/* Keeps the road and its banks off the very edge of the map. */
#define EDGE_TOLL 2
/* Keeps sums of costs finite, and their small parts from being rounded away. */
#define MOST_TOLL 1e6f

static void set_tolls(oro_node *node, void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const oro_grid *grid = &land->map.grid;
    for (int64_t x = 0; x < grid->width; x++) {
        plot *s = &land->map.plots[y * grid->width + x];
        const float shelf = (s->slope / COSTLY_SLOPE) * (s->slope / COSTLY_SLOPE);
        const float building = is_wet(*s) ? (float)land->options->bridge_cost : 1 + shelf;
        const double to_edge = oro_min(oro_min((double)x, (double)(grid->width - 1 - x)),
                                       oro_min((double)y, (double)(grid->height - 1 - y)));
        const float edge = to_edge * grid->spacing < 3 * land->options->width ? EDGE_TOLL : 0;
        s->value = oro_minf(building + edge + oro_maxf(s->value, 0), MOST_TOLL);
    }
}

static double least_radius(const route *options)
{
    return oro_max(options->min_radius, options->width);
}

static double finest_step(const route *options, const oro_grid *map)
{
    return oro_max(least_radius(options), map->spacing) / 2;
}

static void choose_scale(landscape *land, const oro_grid *map)
{
    const box *b = &land->bounds;
    const double across = sqrt((b->east - b->west) * (b->south - b->north));
    land->radius = least_radius(land->options);
    land->step = oro_max(finest_step(land->options, map), across / MOST_CELLS_ACROSS);
    /* The search turns a little less than it may, which leaves room to relax its bends. */
    land->turn = oro_min(land->step / (1.06 * land->radius), ORO_PI / 2);
}

landscape survey_land(const route *options, oro_node *node, box bounds)
{
    landscape land = {.options = options, .bounds = bounds};
    choose_scale(&land, &node->in[ROUTE_GROUND]->grid);
    land.map = take_survey(node, bounds, leg_length(&land), options->sea_level);
    oro_parallel(node, land.map.grid.height, set_tolls, &land);
    return land;
}

box neighborhood(const route *options, const oro_node *node, const waypoint *stops, int64_t count)
{
    box around = box_around(stops[0].at, stops[0].at, 0);
    for (int64_t i = 1; i < count; i++)
        around = box_union(around, box_around(stops[i].at, stops[i].at, 0));
    const double span = oro_max(around.east - around.west, around.south - around.north);
    const double fine = finest_step(options, &node->in[ROUTE_GROUND]->grid) * MOST_CELLS_ACROSS;
    return box_overlap(box_grown(around, oro_max(span, fine) / 2), map_bounds(node));
}

bool covers_map(const oro_node *node, box area)
{
    const box map = map_bounds(node);
    return area.west <= map.west && area.north <= map.north && area.east >= map.east &&
           area.south >= map.south;
}

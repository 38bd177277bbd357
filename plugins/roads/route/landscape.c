/* Chooses the scale of the search, and what a meter of road costs on each plot. */
#include "route.h"

/* A road across a slope of this much costs double, for the shelf that it needs. */
#define COSTLY_SLOPE 0.6f
/* Keeps the road and its banks off the very edge of the map. */
#define EDGE_TOLL 2
/* Keeps sums of costs finite, and their small parts from being rounded away. */
#define MOST_TOLL 1e6f

/* The samples of a draft are at most this many of the least radius apart. */
#define DRAFT_RADII 1.2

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

static double finest_step(const route *options)
{
    return oro_max(least_radius(options), options->spacing) / 2;
}

static void choose_scale(landscape *land)
{
    const box *b = &land->bounds;
    const double across = sqrt((b->east - b->west) * (b->south - b->north));
    land->radius = least_radius(land->options);
    land->step = oro_max(finest_step(land->options), across / MOST_CELLS_ACROSS);
    /* The search turns a little less than it may, which leaves room to relax its bends. */
    land->turn = oro_min(land->step / (1.06 * land->radius), ORO_PI / 2);
}

landscape survey_land(const route *options, oro_node *node, box bounds)
{
    landscape land = {.options = options, .bounds = bounds};
    choose_scale(&land);
    land.map = take_survey(node, options->level, bounds, leg_length(&land), options->sea_level);
    oro_parallel(node, land.map.grid.height, set_tolls, &land);
    return land;
}

static box box_of_stops(const waypoint *stops, int64_t count)
{
    box around = box_around(stops[0].at, stops[0].at, 0);
    for (int64_t i = 1; i < count; i++)
        around = box_union(around, box_around(stops[i].at, stops[i].at, 0));
    return around;
}

/* Short roads on a large map are first looked for nearby, where the search can be fine. */
static box neighborhood(const route *options, const oro_node *node, box around)
{
    const double span = longer_side(around);
    const double fine = finest_step(options) * MOST_CELLS_ACROSS;
    return box_overlap(box_grown(around, oro_max(span, fine) / 2), map_bounds(node));
}

static bool covers_map(const oro_node *node, box area)
{
    return box_holds(area, map_bounds(node));
}

double searching_pitch(const route *options, double span)
{
    return oro_max(DRAFT_RADII * least_radius(options), 2 * span / PREVIEW_CELLS);
}

static int32_t list_on_level(route trial, int32_t level, const oro_node *node, box around,
                             attempt *into)
{
    trial.level = level;
    trial.spacing = grid_on(node->in[ROUTE_GROUND], level).spacing;
    into[0] = (attempt){trial, neighborhood(&trial, node, around)};
    into[1] = (attempt){trial, map_bounds(node)};
    return covers_map(node, into[0].area) ? 1 : 2;
}

int32_t list_attempts(const route *options, const oro_node *node, const waypoint *stops,
                      int64_t count, attempt into[MOST_ATTEMPTS])
{
    const box around = box_of_stops(stops, count);
    const oro_port *ground = node->in[ROUTE_GROUND];
    /* A network's draft was chosen before its places were known, which may huddle on a vast map. */
    const bool is_too_coarse =
        ground->draft.spacing >
        oro_max(2 * searching_pitch(options, longer_side(around)), ground->grid.spacing);
    const int32_t listed = node->is_draft || !is_too_coarse
                               ? list_on_level(*options, ORO_DRAFT, node, around, into)
                               : 0;
    return listed + (has_only_draft(node)
                         ? 0
                         : list_on_level(*options, ORO_OWN_GRID, node, around, into + listed));
}

bool is_last_attempt(const oro_node *node, const landscape *land)
{
    return (land->options->level == ORO_OWN_GRID || is_own_draft(node)) &&
           covers_map(node, land->bounds);
}

const waypoint *stops_on_level(oro_node *node, const route *options, const waypoint *stops,
                               int64_t count)
{
    oro_point *places = oro_scratch(node, count, sizeof *places);
    waypoint *moved = oro_scratch(node, count, sizeof *moved);
    for (int64_t i = 0; i < count; i++)
        places[i] = stops[i].at;
    const bool *in_water = probe_land(node, options->level, options->sea_level, places, count);
    for (int64_t i = 0; i < count; i++)
        moved[i] = (waypoint){places[i], in_water[i] && i > 0 && i + 1 < count};
    return moved;
}

/* Finds out which limit forbids a road, by searching again with bridges of any length. */
#include "route.h"

static bool has_water(const oro_node *node, const route *options)
{
    return node->in[ROUTE_WATER]->type || oro_given(options->sea_level);
}

static double longest_bridge(const landscape *land, const road_plan *plan)
{
    double longest = 0, span = 0;
    for (const plan_corner *c = plan->items + 1; c < plan->items + plan->count; c++) {
        span = is_wet(plot_at(&land->map, c->at)) ? span + plan_distance(c[-1].at, c->at) : 0;
        longest = oro_max(longest, span);
    }
    return longest;
}

/* `found` is the plan of that search, or is empty. */
static const char *in_words(oro_node *node, const landscape *land, const road_plan *found)
{
    const route *r = land->options;
    if (found->count && longest_bridge(land, found) > r->max_bridge)
        return oro_format(node,
                          "within a \"max-bridge\" of %g m, but there is one with a bridge of "
                          "%.0f m; raise it, or move the place",
                          r->max_bridge, ceil(longest_bridge(land, found)));
    return oro_format(node,
                      "within a \"max-grade\" of %g, a \"min-radius\" of %g m and a \"max-cut\" of "
                      "%g m; ease one of them, or move the place",
                      r->max_grade, land->radius, r->max_cut);
}

/* The same land under the options in `eased`, which it fills. */
static landscape with_any_bridge(const landscape *land, route *eased)
{
    *eased = *land->options;
    eased->max_bridge = INFINITY;
    landscape same = *land;
    same.options = eased;
    return same;
}

const char *limits_between(oro_node *node, const landscape *land, const waypoint *stops,
                           int64_t count)
{
    route options;
    const landscape eased = with_any_bridge(land, &options);
    road_plan plan = {0};
    if (has_water(node, &options))
        search_plan(node, &eased, stops, count, &plan);
    return in_words(node, land, &plan);
}

const char *limits_to_roads(oro_node *node, const road_map *roads, oro_point from)
{
    route options;
    const landscape eased = with_any_bridge(roads->land, &options);
    road_map same = *roads;
    same.land = &eased;
    road_plan plan = {0};
    if (has_water(node, &options))
        search_branch(node, &same, from, true, &plan);
    return in_words(node, roads->land, &plan);
}

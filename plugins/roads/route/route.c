/* Finds a road between places: surveys the land, searches it, relaxes the plan and aligns it. */
#include "route.h"

#include "common/course.h"
#include <orograph/kit/paths.h>

#define PLACE(field, ...)                                                                          \
    ORO_NUMBERS(route, field, NULL, .min_count = 2, .unit = "m", .handle = ORO_HANDLE_PLACES,      \
                __VA_ARGS__)

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground."),
    ORO_INPUT("cost", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_IN_BUILD,
              .doc = "What a meter of road costs more here, in meters: at 9 the road goes up to "
                     "ten times as far to stay out. Less than 0 counts as 0."),
    ORO_INPUT("water", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc = "A mask of water, such as `wet` of `carve` or `lakes`, to bridge or avoid."),
    ORO_INPUT("places", ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "Points to join by one network, in place of `from` and `to`."),
    ORO_INPUT("roads", ORO_PATHS, .flags = ORO_OPTIONAL,
              .doc = "Roads that are there already, which `places` are joined to."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc = "The roads, with those of `roads`. z is their surface, and `bridge` is 1 "
                      "over water. In a network `traffic` counts the trips between places."),
    PLACE(from, .max_count = 2, .doc = "x and y of the start."),
    PLACE(via, .max_count = 200,
          .doc = "x and y of each place to pass, in turn. One in water places a bridge."),
    PLACE(to, .max_count = 2, .doc = "x and y of the end. The same as `from` makes a lap."),
    ORO_DOUBLE(route, max_grade, "0.1", .min = "0", .max = "100", .slider = "0.02 0.3",
               .doc = "The steepest that the road may be, as rise over run: 0.1 is 10%."),
    ORO_DOUBLE(route, min_radius, "15", .min = "0", .unit = "m", .slider = "5 200",
               .doc = "Radius of the tightest bend, which is never less than `width`."),
    ORO_DOUBLE(route, width, "6", .min = "0", .unit = "m", .slider = "1 30", .doc = "Full width."),
    ORO_DOUBLE(route, main_width, NULL, .min = "0", .unit = "m", .slider = "1 30",
               .doc = "The width of a network's busiest road, where its quietest has `width`. By "
                      "default half as much again."),
    ORO_DOUBLE(route, max_cut, "15", .min = "0.01", .unit = "m", .slider = "1 50",
               .doc = "The deepest cut and the highest fill. The less it is, the more the road "
                      "winds to stay on the ground."),
    ORO_DOUBLE(route, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Ground below this is water too. By default there is no sea."),
    ORO_DOUBLE(route, max_bridge, "200", .min = "0", .unit = "m", .slider = "0 500",
               .doc = "The longest bridge."),
    ORO_DOUBLE(route, bridge_cost, "10", .min = "1", .max = "1e6", .slider = "1 50",
               .doc = "How many meters of road a meter of bridge is worth."),
    ORO_DOUBLE(route, headroom, "2", .min = "0", .unit = "m", .slider = "0 10",
               .doc = "How high a bridge is above its water, where the grade allows."),
};

static int64_t waypoint_count(const route *r)
{
    return 2 + r->via.count / 2;
}

static oro_point waypoint_place(const route *r, int64_t i)
{
    const double *xy = i == 0                      ? r->from.values
                       : i + 1 < waypoint_count(r) ? r->via.values + 2 * (i - 1)
                                                   : r->to.values;
    return (oro_point){xy[0], xy[1], 0};
}

static const char *waypoint_name(const route *r, int64_t i)
{
    return i == 0 ? "from" : i + 1 < waypoint_count(r) ? "via" : "to";
}

static void check_waypoints(const route *r, oro_node *node)
{
    if (!r->from.count || !r->to.count)
        oro_fail(node, "give \"from\" and \"to\", or connect \"places\"");
    if (node->in[ROUTE_ROADS]->type || oro_given(r->main_width))
        oro_fail(node, "\"roads\" and \"main-width\" are for a network; connect \"places\"");
    if (r->via.count % 2)
        oro_fail(node, "\"via\" has %lld numbers, but each place needs an x and a y",
                 (long long)r->via.count);
    const box map = map_bounds(node);
    for (int64_t i = 0; i < waypoint_count(r); i++) {
        const oro_point at = waypoint_place(r, i);
        if (!boxes_meet(map, box_around(at, at, 0)))
            oro_fail(node, "\"%s\" is at %g %g, off the map, which spans %g %g to %g %g",
                     waypoint_name(r, i), at.x, at.y, map.west, map.north, map.east, map.south);
        if (i && plan_distance(at, waypoint_place(r, i - 1)) < 1e-3)
            oro_fail(node, "\"%s\" and \"%s\" are both at %g %g", waypoint_name(r, i - 1),
                     waypoint_name(r, i), at.x, at.y);
    }
}

/* A network's places are not known yet, and are taken to spread over half of the map. */
static double span_of(const route *r, const oro_node *node)
{
    if (node->in[ROUTE_PLACES]->type)
        return longer_side(map_bounds(node)) / 2;
    box around = box_around(waypoint_place(r, 0), waypoint_place(r, 0), 0);
    for (int64_t i = 1; i < waypoint_count(r); i++)
        around = box_union(around, box_around(waypoint_place(r, i), waypoint_place(r, i), 0));
    return longer_side(around);
}

static void route_prepare(void *self, oro_node *node)
{
    route *r = self;
    if (!node->in[ROUTE_PLACES]->type)
        check_waypoints(r, node);
    else if (r->from.count || r->via.count || r->to.count)
        oro_fail(node,
                 "\"places\" are joined in any order; leave out \"from\", \"via\" and \"to\"");
    if (r->main_width < r->width)
        oro_fail(node, "\"main-width\" must be at least \"width\", which is %g", r->width);
    ask_for_drafts(node, searching_pitch(r, span_of(r, node)));
    node->in[ROUTE_ROADS]->draft = node->in[ROUTE_GROUND]->draft;
    node->is_whole_map = 1;
    take_all_of(node, ROUTE_PLACES);
    take_all_of(node, ROUTE_ROADS);
    stay_with(node, ROUTE_GROUND);
    node->memory_advice = "route a shorter road";
}

static const waypoint *probe_waypoints(const route *r, oro_node *node)
{
    const int64_t count = waypoint_count(r);
    oro_point *places = oro_scratch(node, count, sizeof *places);
    for (int64_t i = 0; i < count; i++)
        places[i] = waypoint_place(r, i);
    const bool *in_water = probe_land(node, ORO_OWN_GRID, r->sea_level, places, count);
    waypoint *stops = oro_scratch(node, count, sizeof *stops);
    for (int64_t i = 0; i < count; i++) {
        stops[i] = (waypoint){places[i], in_water[i]};
        if (in_water[i] && (i == 0 || i + 1 == count) && !node->is_draft)
            oro_fail(node, "\"%s\" is in water at %g %g; move it onto land", waypoint_name(r, i),
                     places[i].x, places[i].y);
    }
    return stops;
}

/* NULL if a later attempt must do better. */
static const oro_paths *try_road(oro_node *node, const attempt *trial, const waypoint *true_stops)
{
    const route *r = &trial->options;
    const int64_t count = waypoint_count(r);
    const waypoint *stops = stops_on_level(node, r, true_stops, count);
    const landscape land = survey_land(r, node, trial->area);
    road_plan plan = {0};
    const waypoint *next = &stops[search_plan(node, &land, stops, count, &plan)];
    if (plan.count)
        relax_plan(node, &land, NULL, &plan);
    else if (is_last_attempt(node, &land))
        oro_fail(node, "there is no way from %g %g at a height of %.0f m to %g %g at %.0f m %s",
                 next[-1].at.x, next[-1].at.y, next[-1].at.z, next->at.x, next->at.y, next->at.z,
                 limits_between(node, &land, stops, count));
    oro_release(node, land.map.plots);

    const oro_paths *road = plan.count ? align_road(node, r, &plan, false) : NULL;
    audit result = {0};
    if (road && r->level != ORO_OWN_GRID)
        road = settle_road(node, r, &plan, road, NULL, &result);
    oro_release(node, plan.items);
    return passes(node, result) ? road : NULL;
}

static const oro_paths *build_road(oro_node *node, const route *r)
{
    const waypoint *stops = probe_waypoints(r, node);
    attempt attempts[MOST_ATTEMPTS];
    const int32_t count = list_attempts(r, node, stops, waypoint_count(r), attempts);
    const oro_paths *road = NULL;
    for (int32_t k = 0; k < count && !road; k++)
        road = try_road(node, &attempts[k], stops);
    return road ? road : paths_finish(&(paths_builder){.node = node});
}

static void route_build(void *self, oro_node *node)
{
    node->out[0]->geometry =
        (node->in[ROUTE_PLACES]->type ? build_network : build_road)(node, self);
}

const oro_node_type route_node = ORO_NODE(
    route, attrs, .name = "route", .prepare = route_prepare, .build = route_build,
    .doc = "Finds a road between two places, or a network among many, within a grade and a radius. "
           "It climbs by switchbacks, "
           "keeps its cuts shallow and bridges water. `carve` then builds it.",
    .example =
        "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"90\" octaves=\"3\"/>\n"
        "<expr id=\"slope\" a=\"hills\" formula=\"a + 100 + 900 * smoothstep(2500, 6000, x)\"/>\n"
        "<route id=\"road\" in=\"slope\" from=\"600 6500\" to=\"7400 2000\" max-grade=\"0.06\" "
        "min-radius=\"120\" width=\"50\" max-cut=\"30\"/>\n"
        "<preview in=\"slope\" paths=\"road\" file=\"example.png\"/>");

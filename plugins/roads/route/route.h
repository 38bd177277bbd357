/* What the parts of the route node share. */
#ifndef ROADS_ROUTE_H
#define ROADS_ROUTE_H

#include "roads/survey.h"
#include <orograph/kit/array.h>
#include <orograph/kit/heap.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

enum { ROUTE_GROUND, ROUTE_COST, ROUTE_WATER, ROUTE_PLACES, ROUTE_ROADS };

typedef struct {
    oro_numbers from, via, to;
    double max_grade, min_radius, width, max_cut, sea_level, max_bridge, bridge_cost, headroom;
    double main_width;

    int32_t level;  /* on which the way is sought: ORO_DRAFT or ORO_OWN_GRID */
    double spacing; /* of those samples */
} route;

/* A place that the road must reach. z is the ground. */
typedef struct {
    oro_point at;
    bool is_wet; /* only a `via`, which then places a bridge */
} waypoint;

/* The land that is searched, no finer than the search needs, and the scale of the search. */
typedef struct {
    const route *options;
    box bounds;
    survey map;  /* a plot's value is its toll: what a meter of road costs, in meters on a plain */
    double step; /* the length of a move of the search, and the side of its cells */
    double turn; /* the most that a move turns, in radians */
    double radius; /* the least that is allowed */
} landscape;

/* A corner of the road's plan, which an arc will round. z is the road's. */
typedef struct {
    oro_point at;
    bool is_waypoint;
} plan_corner;

typedef ARRAY(plan_corner) road_plan;

/* The least cost from each cell to a goal, or to the cheapest of many. */
typedef struct {
    oro_grid grid;
    float *heights, *tolls, *costs;
    int32_t *goals; /* the number of that goal */
    heap open;
} cost_field;

/* A short piece of a road that is there already. A new road may join it at `from`. */
typedef struct {
    oro_point from, to;
    double source; /* the point of its road before `from`, plus the share of the way on */
    double span;   /* how much of that way it takes */
    double margin; /* the room that it needs besides the usual, for its width */
    int32_t road;
    bool is_end, is_bridge;
} stretch;

/* One of the stretches near a cell. */
typedef struct {
    int32_t stretch, next; /* 0 ends the list */
} stretch_link;

/* The roads so far, and what it costs to reach them. The field's goals are stretches. */
typedef struct {
    const landscape *land;
    cost_field field;
    ARRAY(stretch) stretches;
    ARRAY(stretch_link) links;
    int32_t *first_links; /* by cell of the field */
    double widest_margin;
} road_map;

enum { CORNERS_A_MOVE = 3 };

ORO_INLINE double leg_length(const landscape *land)
{
    return land->step / CORNERS_A_MOVE;
}

/* About 63 degrees. */
#define CLIFF_SLOPE 2

/* A road cannot cling to a face that is so steep, and too high to cut away. */
ORO_INLINE bool is_cliff(const landscape *land, plot s)
{
    return s.slope > CLIFF_SLOPE && 2 * s.slope * land->map.grid.spacing > land->options->max_cut;
}

ORO_INLINE bool is_passable(const landscape *land, oro_point at, plot s)
{
    return !is_cliff(land, s) && boxes_meet(land->bounds, box_around(at, at, 0));
}

/* What a meter of road costs more in a cut or on a fill: its volume grows with the square of its
 * depth. A fifth of `max-cut` doubles the cost. */
ORO_INLINE double earthwork_cost(const landscape *land, double depth)
{
    const double relative = 5 * depth / land->options->max_cut;
    return relative * relative;
}

/* The cost of turning by an angle within a length. A hairpin costs twice its length more, so that
 * the road climbs in a few long legs. */
ORO_INLINE double bend_cost(const landscape *land, double radians, double length)
{
    const double turning = radians * land->step / land->turn;
    return 2 * turning * turning / length;
}

/* The share of its legs that is left, at least, when a corner is rounded. */
ORO_INLINE double share_after_rounding(double half_turn_tangent)
{
    return 1 - half_turn_tangent * half_turn_tangent / 2;
}

/* The tangent of half the turn at b: huge where the line doubles back. */
static inline double half_turn_tangent(oro_point a, oro_point b, oro_point c)
{
    const double dot = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
    const double lengths = sqrt(plan_distance_squared(a, b) * plan_distance_squared(b, c));
    return lengths + dot > 0 ? fabs(side_of(a, b, c)) / (lengths + dot) : INFINITY;
}

/* How near the road may come to another part of itself, measured between corners. */
static inline double self_clearance(const landscape *land)
{
    return oro_max(2 * land->options->width, 0.75 * land->step);
}

/* A road that joins another is level for its last width. This is the share of a leg that may still
 * climb, if it starts so far from the junction. */
ORO_INLINE double share_that_climbs(const route *options, double from_junction, double length)
{
    return length > 0 ? oro_clamp((from_junction - options->width) / length, 0, 1) : 0;
}

static inline bool is_lap(const road_plan *plan)
{
    return same_place(plan->items[0].at, ARRAY_LAST(plan).at);
}

/* Reads the inputs within `bounds`. */
landscape survey_land(const route *options, oro_node *node, box bounds);

/* The widest spacing at which to search among places that lie up to `span` apart. */
double searching_pitch(const route *options, double span);

/* One search, of which the next has more room or more detail. */
typedef struct {
    route options;
    box area;
} attempt;

enum { MOST_ATTEMPTS = 4 };

static inline bool has_only_draft(const oro_node *node)
{
    return node->is_draft || is_own_draft(node);
}

/* Lists them and returns their number: nearby and then on all the map, on the draft and then on the
 * inputs' own samples. */
int32_t list_attempts(const route *options, const oro_node *node, const waypoint *stops,
                      int64_t count, attempt into[MOST_ATTEMPTS]);

/* Whether a failure is for the user to hear of. */
bool is_last_attempt(const oro_node *node, const landscape *land);

/* The stops, with the ground of the options' level as z. In scratch memory. */
const waypoint *stops_on_level(oro_node *node, const route *options, const waypoint *stops,
                               int64_t count);

enum { MOST_CELLS_ACROSS = 320 };

/* It has no goal yet. */
cost_field cost_field_create(oro_node *node, const landscape *land);
void cost_field_release(oro_node *node, cost_field *field);
void forget_goals(cost_field *field);

/* Adds a goal, at which a way still costs `debt`. It counts from the next spread_costs. */
void add_goal(oro_node *node, cost_field *field, oro_point at, double debt, int32_t number);
void spread_costs(oro_node *node, const landscape *land, cost_field *field);

double cost_to_goal(const landscape *land, const cost_field *field, oro_point at);

/* What it costs to make up for being `depth` off the ground, at the grade. */
ORO_INLINE double debt_of(const landscape *land, double depth)
{
    return fabs(depth) / oro_max(land->options->max_grade, 1e-4) *
           (1 + earthwork_cost(land, depth) / 3);
}

road_map road_map_create(oro_node *node, const landscape *land);
void road_map_release(oro_node *node, road_map *roads);

/* Adds one path, as road number `road`. Its goals count from the next spread_costs. */
void add_road(oro_node *node, road_map *roads, const oro_paths *paths, int64_t path, int32_t road);

/* Whether a new road may pass a place. It keeps away from all others, except that it may near its
 * `end` on one, if that is not NULL, at a fair angle. */
bool keeps_clear(const road_map *roads, oro_point at, const oro_point *end);

/* The stretch that is cheapest to reach from a place, or an end of a road close to that. It is -1
 * if there is none, or if a bridge is in the way. */
int32_t junction_for(const road_map *roads, oro_point at);

/* For a place too close to a road to be searched from: the nearest stretch on land. Otherwise -1.
 */
int32_t stretch_beside(const road_map *roads, oro_point at);

/* By plot: whether no cliff and no wide water parts it from a place. From oro_alloc. */
const bool *find_reach(oro_node *node, const landscape *land, oro_point from);
bool is_in_reach(const landscape *land, const bool *reach, oro_point at);

/* Finds a plan through the waypoints, and returns how many of them it reached. */
int64_t search_plan(oro_node *node, const landscape *land, const waypoint *stops, int64_t count,
                    road_plan *plan);

/* Finds a plan from a place to the roads, and returns the stretch that it joins, or -1. Unless it
 * `is_thorough`, it gives up while its memory is still small. On any thread. */
int32_t search_branch(oro_node *node, const road_map *roads, oro_point from, bool is_thorough,
                      road_plan *plan);

/* Makes a plan cheaper and smoother, within the same limits. `joined` has the roads on which it
 * ends, or is NULL. */
void relax_plan(oro_node *node, const landscape *land, const road_map *joined, road_plan *plan);

/* The road itself: straights and arcs, with heights from the options' level. */
const oro_paths *align_road(oro_node *node, const route *options, const road_plan *plan,
                            bool ends_on_road);

/* How roads that were found on a draft fare on the true ground. */
typedef struct {
    bool breaks_a_limit;
    double surcharge, length;
} audit;

/* The same line as `found`, which align_road made of the plan, with true heights and bridges.
 * `junction_z` is NULL unless it ends on a road. */
const oro_paths *settle_road(oro_node *node, const route *options, road_plan *plan,
                             const oro_paths *found, const double *junction_z, audit *all);

/* Any road does where there is no other ground to search. */
bool passes(const oro_node *node, audit all);

/* Words for the limits that forbid a road through waypoints, to follow "there is no way ...". */
const char *limits_between(oro_node *node, const landscape *land, const waypoint *stops,
                           int64_t count);

/* The same, for one from a place to the roads. */
const char *limits_to_roads(oro_node *node, const road_map *roads, oro_point from);

/* Joins the input's places to each other, or to its roads. */
const oro_paths *build_network(oro_node *node, const route *options);

#endif

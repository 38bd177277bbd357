/* What the parts of the route node share. */
#ifndef ROADS_ROUTE_H
#define ROADS_ROUTE_H

#include <orograph/kit/array.h>
#include <orograph/kit/buckets.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

enum { ROUTE_GROUND, ROUTE_COST, ROUTE_WATER };

typedef struct {
    oro_numbers from, via, to;
    double max_grade, min_radius, width, max_cut, sea_level, max_bridge, bridge_cost, headroom;
} route;

/* A place that the road must reach. z is the ground. */
typedef struct {
    oro_point at;
    bool is_wet; /* only a `via`, which then places a bridge */
} waypoint;

/* What a road needs to know of a place. */
typedef struct {
    float ground;
    float toll;  /* what a meter of road costs, in meters of road on a plain */
    float water; /* 1 in water, and 0 on land */
    float slope;
} site;

/* The land that is searched, no finer than the search needs, and the scale of the search. */
typedef struct {
    const route *options;
    box bounds;
    oro_grid grid;
    site *sites;
    double step;   /* the length of a move of the search, and the side of its cells */
    double turn;   /* the most that a move turns, in radians */
    double radius; /* the least that is allowed */
} landscape;

/* A corner of the road's plan, which an arc will round. z is the road's. */
typedef struct {
    oro_point at;
    bool is_waypoint;
} plan_corner;

typedef ARRAY(plan_corner) road_plan;

/* The least cost from each cell to a goal. */
typedef struct {
    oro_grid grid;
    float *heights, *tolls, *costs;
} cost_field;

enum { CORNERS_A_MOVE = 3 };

ORO_INLINE site site_mix(site a, site b, float t)
{
    return (site){a.ground + (b.ground - a.ground) * t, a.toll + (b.toll - a.toll) * t,
                  a.water + (b.water - a.water) * t, a.slope + (b.slope - a.slope) * t};
}

/* The north-western of the four samples around a place, and how far past it the place lies. */
typedef struct {
    int64_t index;
    float east, south;
} grid_place;

ORO_INLINE grid_place grid_place_of(const oro_grid *grid, oro_point at)
{
    const double scale = 1 / grid->spacing;
    const double x = (at.x - grid->origin_x) * scale, y = (at.y - grid->origin_y) * scale;
    const int64_t column = oro_clampi((int64_t)x, 0, grid->width - 2);
    const int64_t row = oro_clampi((int64_t)y, 0, grid->height - 2);
    return (grid_place){row * grid->width + column, oro_clampf((float)(x - (double)column), 0, 1),
                        oro_clampf((float)(y - (double)row), 0, 1)};
}

ORO_INLINE site site_at(const landscape *land, oro_point at)
{
    const grid_place p = grid_place_of(&land->grid, at);
    const site *north = land->sites + p.index, *south = north + land->grid.width;
    return site_mix(site_mix(north[0], north[1], p.east), site_mix(south[0], south[1], p.east),
                    p.south);
}

ORO_INLINE bool is_wet(site s)
{
    return s.water >= 0.5f;
}

/* A road cannot cling to a face that is steeper than about 63 degrees and too high to cut away. */
ORO_INLINE bool is_passable(const landscape *land, oro_point at, site s)
{
    const bool is_cliff = s.slope > 2 && 2 * s.slope * land->grid.spacing > land->options->max_cut;
    return !is_cliff && boxes_meet(land->bounds, box_around(at, at, 0));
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

/* Reads the inputs within `bounds`. */
landscape survey_land(const route *options, oro_node *node, box bounds);

/* The step of a search that has room for any. */
double finest_step(const route *options, const oro_grid *map);

enum { MOST_CELLS_ACROSS = 320 };

cost_field cost_field_create(oro_node *node, const landscape *land);
void cost_field_release(oro_node *node, const cost_field *field);

/* Fills in the costs to one goal. */
void spread_costs(oro_node *node, const landscape *land, cost_field *field, oro_point goal);

double cost_to_goal(const landscape *land, const cost_field *field, oro_point at);

/* Finds a plan through the waypoints, and returns how many of them it reached. */
int64_t search_plan(oro_node *node, const landscape *land, const waypoint *stops, int64_t count,
                    road_plan *plan);

/* Makes a plan cheaper and smoother, within the same limits. */
void relax_plan(oro_node *node, const landscape *land, road_plan *plan);

/* The road itself: straights and arcs, with heights from the inputs' own samples. */
const oro_paths *align_road(oro_node *node, const route *options, const road_plan *plan);

/* Sets z to the ground, and says which places lie in water. In scratch memory. */
bool *probe_land(oro_node *node, const route *options, oro_point *places, int64_t count);

#endif

/* Turns a plan into the road: an arc in each corner, and a profile on the true ground. */
#include "route.h"

#include "common/course.h"
#include "common/profile.h"
#include <orograph/kit/paths.h>

/* The tangent of half of 6 degrees, the most that the finished line turns at a point. */
#define SMOOTH_TURN 0.0524
/* Crests and dips are rounded over this many of the road's widths. */
enum { WIDTHS_A_VERTICAL_CURVE = 5 };
/* Of the level that was searched, since the true ground may be finer. */
enum { POINTS_A_SAMPLE = 4 };

typedef struct {
    paths_builder line;
    ARRAY(int64_t) waypoints; /* their points */
    double width, step;
} aligner;

static void line_to(aligner *a, oro_point to)
{
    const oro_point from = ARRAY_LAST(&a->line.points);
    const double length = plan_distance(from, to);
    for (int64_t parts = parts_of(length, a->step), k = 1; k <= parts && length > 0; k++)
        paths_add(&a->line, k < parts ? segment_point(from, to, (double)k / (double)parts) : to,
                  a->width);
}

/* Cuts off a corner with the two tangents of its halves, until it is smooth. All the cuts touch
 * the circle that touches its legs `reach` from it. */
static void round_corner(aligner *a, oro_point from, oro_point corner, oro_point to, double reach)
{
    const double tangent = half_turn_tangent(from, corner, to);
    if (!(tangent > SMOOTH_TURN && tangent < INFINITY)) {
        line_to(a, corner);
        return;
    }
    const double half_reach = reach / (1 + sqrt(1 + tangent * tangent));
    const oro_point first = plan_step(corner, plan_heading(corner, from), reach - half_reach);
    const oro_point second = plan_step(corner, plan_heading(corner, to), reach - half_reach);
    round_corner(a, from, first, second, half_reach);
    round_corner(a, first, second, to, half_reach);
}

/* A lap is drawn from the middle of its last leg, so that its first corner is rounded too. */
static void draw_line(aligner *a, const road_plan *plan)
{
    const plan_corner *c = plan->items;
    const int64_t last = plan->count - 1;
    const oro_point start = is_lap(plan) ? segment_point(c[last - 1].at, c[0].at, 0.5) : c[0].at;
    paths_add(&a->line, start, a->width);
    if (!is_lap(plan))
        ARRAY_PUSH(a->line.node, &a->waypoints, 0);
    for (int64_t i = !is_lap(plan); i <= last; i++) {
        int64_t nearest = a->line.points.count - 1;
        const oro_point before = c[(i > 0 ? i : last) - 1].at;
        if (i < last)
            round_corner(
                a, before, c[i].at, c[i + 1].at,
                oro_min(plan_distance(before, c[i].at), plan_distance(c[i].at, c[i + 1].at)) / 2);
        else
            line_to(a, is_lap(plan) ? start : c[i].at);
        if (!c[i].is_waypoint)
            continue;
        const oro_point *points = a->line.points.items;
        for (int64_t k = nearest; k < a->line.points.count; k++)
            if (plan_distance(points[k], c[i].at) <= plan_distance(points[nearest], c[i].at))
                nearest = k;
        ARRAY_PUSH(a->line.node, &a->waypoints, nearest);
    }
    paths_end(&a->line, ORO_PATH_GRADED);
}

/* Starts a lap at its first waypoint, and shifts it by the little that rounding has cut off. */
static void start_lap_at(aligner *a, oro_point start)
{
    oro_point *points = a->line.points.items;
    const int64_t count = a->line.points.count, first = a->waypoints.items[0];
    oro_point *was = oro_scratch(a->line.node, count, sizeof *was);
    memcpy(was, points, (size_t)count * sizeof *was);
    for (int64_t i = 0; i < count; i++) {
        const oro_point p = was[(first + i) % (count - 1)];
        points[i] = (oro_point){p.x - was[first].x + start.x, p.y - was[first].y + start.y, 0};
    }
    /* A height that is held makes a kink, and a lap has no place to stop at. */
    a->waypoints.count = 0;
}

static profile_point *probe_profile(oro_node *node, const route *options, const aligner *a,
                                    bool ends_on_road)
{
    oro_point *points = a->line.points.items;
    const int64_t count = a->line.points.count;
    double *planned = oro_scratch(node, a->waypoints.count + 1, sizeof *planned);
    for (int64_t k = 0; k < a->waypoints.count; k++)
        planned[k] = points[a->waypoints.items[k]].z;

    bool *in_water = probe_land(node, options->level, options->sea_level, points, count);
    in_water[count - 1] &= !ends_on_road;
    profile_point *road = oro_alloc(node, count, sizeof *road);
    double along = 0;
    for (int64_t i = 0; i < count; i++) {
        const oro_point before = points[i - (i > 0)];
        const double length = plan_distance(before, points[i]);
        along += length *
                 (ends_on_road
                      ? share_that_climbs(options, plan_distance(before, points[count - 1]), length)
                      : 1);
        road[i] = (profile_point){.along = along,
                                  .ground = points[i].z,
                                  .low = -INFINITY,
                                  .high = INFINITY,
                                  .is_wet = in_water[i]};
    }
    for (int64_t k = 0; k < a->waypoints.count; k++)
        if (!in_water[a->waypoints.items[k]])
            pin_height(&road[a->waypoints.items[k]], planned[k]);
    return road;
}

static void grade_profile(oro_node *node, const route *options, profile_point *road, int64_t count,
                          double least_curve)
{
    spread_bounds(road, count, options->max_grade);
    clear_water(road, count, options->max_grade, options->headroom);
    balance_profile(road, count, options->max_grade);
    round_profile(node, road, count,
                  oro_max(WIDTHS_A_VERTICAL_CURVE * options->width, least_curve));
}

/* The middle one of three laps knows no start. A fast track needs long crests, as it does bends. */
static void grade_lap(oro_node *node, const route *options, profile_point *road, int64_t count)
{
    const int64_t period = count - 1;
    profile_point *laps = oro_alloc(node, 3 * period + 1, sizeof *laps);
    for (int64_t i = 0; i <= 3 * period; i++) {
        const int64_t lap = i / period;
        laps[i] = road[i % period];
        laps[i].along += (double)lap * road[period].along;
    }
    grade_profile(node, options, laps, 3 * period + 1, options->min_radius);
    for (int64_t i = 0; i < count; i++)
        road[i].z = laps[period + i % period].z;
    oro_release(node, laps);
}

const oro_paths *align_road(oro_node *node, const route *options, const road_plan *plan,
                            bool ends_on_road)
{
    aligner a = {.line = {.node = node},
                 .width = options->width,
                 .step = oro_max(options->spacing / POINTS_A_SAMPLE, options->width / 2)};
    draw_line(&a, plan);
    if (is_lap(plan))
        start_lap_at(&a, plan->items[0].at);
    const int64_t count = a.line.points.count;
    profile_point *road = probe_profile(node, options, &a, ends_on_road);
    if (is_lap(plan))
        grade_lap(node, options, road, count);
    else
        grade_profile(node, options, road, count, 0);
    if (ends_on_road)
        road[count - 1].z = ARRAY_LAST(plan).at.z;

    double *bridges = oro_alloc(node, count, sizeof *bridges);
    for (int64_t i = 0; i < count; i++) {
        a.line.points.items[i].z = road[i].z;
        bridges[i] = road[i].is_wet;
    }
    oro_field *field = oro_alloc(node, 1, sizeof *field);
    *field = (oro_field){BRIDGE_FIELD, ORO_FIELD_DOUBLE, 1, bridges};
    oro_paths *paths = paths_finish(&a.line);
    paths->field_count = 1;
    paths->fields = field;
    oro_release(node, road);
    oro_release(node, a.waypoints.items);
    return paths;
}

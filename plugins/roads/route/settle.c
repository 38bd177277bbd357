/* Lays a road that was found on a draft on the true ground, and checks that it is still good
 * there: a draft may hide a stream, a wall or a ravine. */
#include "route.h"

#include "common/course.h"
#include "common/profile.h"
#include <orograph/kit/field.h>

/* `max-cut` holds for the ground as averaged over a few meters, and single points may pass it. */
#define CUT_SLACK 1.1
/* What water and `cost` that the search did not see may add, as a share of the roads' length. */
#define MOST_SURCHARGE 0.5

typedef struct {
    double deepest, steepest, longest_bridge, tolls;
} measures;

static oro_point *draped(oro_node *node, int32_t input, int32_t level, const oro_paths *road)
{
    oro_point *points = oro_scratch(node, point_count(road), sizeof *points);
    memcpy(points, road->points, (size_t)point_count(road) * sizeof *points);
    oro_drape_level(node, input, level, points, point_count(road));
    return points;
}

static measures measure(oro_node *node, const route *options, const oro_paths *road)
{
    const uint64_t mark = oro_scratch_mark(node);
    const oro_point *at = road->points, *ground = draped(node, ROUTE_GROUND, options->level, road);
    const oro_point *cost =
        node->in[ROUTE_COST]->type ? draped(node, ROUTE_COST, options->level, road) : NULL;
    measures m = {0};
    double span = 0;
    for (int64_t i = 1; i < point_count(road); i++) {
        const double length = plan_distance(at[i - 1], at[i]), lift = at[i].z - ground[i].z;
        const bool is_bridge = field_number(road->fields, i) != 0;
        span = is_bridge ? span + length : 0;
        m.longest_bridge = oro_max(m.longest_bridge, span);
        m.deepest = oro_max(m.deepest, is_bridge ? -lift : fabs(lift));
        m.steepest = oro_max(m.steepest, (fabs(at[i].z - at[i - 1].z) - 1e-6) / length);
        m.tolls += length * (is_bridge * options->bridge_cost + (cost ? oro_max(cost[i].z, 0) : 0));
    }
    oro_scratch_rewind(node, mark);
    return m;
}

const oro_paths *settle_road(oro_node *node, const route *options, road_plan *plan,
                             const oro_paths *found, const double *junction_z, audit *all)
{
    route truly = *options;
    truly.level = ORO_OWN_GRID;
    plan_corner *first = plan->items, *last = &ARRAY_LAST(plan);
    const bool is_drive = junction_z && plan->count == 2;
    first->at.z += is_drive ? *junction_z - last->at.z : 0;
    for (plan_corner *c = first; c <= last && !is_drive; c++)
        if (c->is_waypoint)
            oro_drape(node, ROUTE_GROUND, &c->at, 1);
    last->at.z = junction_z ? *junction_z : last->at.z;

    const oro_paths *road = align_road(node, &truly, plan, junction_z != NULL);
    const measures then = measure(node, options, found), now = measure(node, &truly, road);
    const double missed = fabs(road->points[0].z - first->at.z) +
                          fabs(road->points[point_count(road) - 1].z - last->at.z);
    /* A map that is coarser than the draft hides nothing, but blurs each brook into a flood. */
    const bool may_hide = !is_coarser_than_draft(node);
    all->breaks_a_limit |= now.deepest > CUT_SLACK * oro_max(options->max_cut, then.deepest) ||
                           now.steepest > oro_max(options->max_grade, then.steepest) * (1 + 1e-4) ||
                           (may_hide && now.longest_bridge > options->max_bridge) ||
                           (missed > HEIGHT_TOLERANCE && !is_lap(plan));
    all->surcharge += may_hide ? now.tolls - then.tolls : 0;
    all->length += total_length(road);
    return road;
}

bool passes(const oro_node *node, audit all)
{
    return has_only_draft(node) ||
           (!all.breaks_a_limit && all.surcharge <= MOST_SURCHARGE * all.length);
}

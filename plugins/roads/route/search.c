/* Hybrid A*, after Dolgov et al., "Practical Search Techniques in Path Planning for Autonomous
 * Driving" (2008). The road is driven in short arcs from exact places, at exact headings and
 * heights, so it keeps its radius and grade and knows no grid. Cells only thin out the search:
 * each keeps its best pose for each of sixteen headings. */
#include "drive.h"

enum { HEADINGS = 16, MOST_POSES = 3 << 20, MOST_HASTY_POSES = 200000 };

/* Trusting the estimate more than the cost so far makes the search many times shorter, and relaxing
 * wins back most of what that loses. Where a careful search bogs down, a greedy one takes over. */
typedef struct {
    double greed;
    int64_t most_poses;
} effort;

static const effort efforts[] = {{1.2, 100000}, {2.2, MOST_POSES}};

/* A branch has a whole network to aim at, and comes out no longer for being greedy. */
#define BRANCH_GREED 2.0

/* The moves from each pose, as shares of the sharpest turn. */
static const double turns[] = {0, 0.13, -0.13, 0.42, -0.42, 1, -1};

typedef struct {
    oro_node *node;
    const landscape *land;
    const cost_field *field;
    journey trip;
    bool nears_start, closes_lap; /* at this goal */
    effort effort;
    ARRAY(pose) poses;
    heap open;
    float *best; /* by cell and heading: the least key so far, or minus infinity once expanded */
} searcher;

/* The estimate is for a road on the ground, so one that is not must first pay for getting there. */
static double key_of(const searcher *s, const pose *p)
{
    if (p->last.arrives)
        return p->cost;
    const plot here = plot_at(&s->land->map, p->at);
    const double depth = is_wet(here) ? 0 : p->at.z - here.ground;
    return p->cost +
           s->effort.greed * (cost_to_goal(s->land, s->field, p->at) + debt_of(s->land, depth));
}

static int32_t heading_class(const pose *p)
{
    return (int32_t)(oro_low_bits(oro_round(p->heading * (HEADINGS / (2 * ORO_PI)))) % HEADINGS);
}

static float *best_like(const searcher *s, const pose *p)
{
    return &s->best[grid_place_of(&s->field->grid, p->at).index * HEADINGS + heading_class(p)];
}

static void try_move(searcher *s, int32_t from, move m, oro_point way, oro_point by)
{
    pose p = s->poses.items[from];
    if (!drive(&s->trip, &p, m, way, by, NULL))
        return;
    float *best = m.arrives ? &(float){INFINITY} : best_like(s, &p);
    if (*best == -INFINITY)
        return;
    const float key = (float)key_of(s, &p);
    if (!(key < *best))
        return;
    *best = key;
    const pose *parent = &s->poses.items[from], *far = &s->poses.items[parent->jump];
    const bool doubles = parent->depth - far->depth == far->depth - far->jump_depth;
    p.parent = from;
    p.jump = doubles ? far->jump : from;
    p.jump_depth = doubles ? far->jump_depth : parent->depth;
    p.depth++;
    ARRAY_PUSH(s->node, &s->poses, p);
    heap_push(s->node, &s->open, key, s->poses.count - 1);
}

static bool can_turn(const landscape *land, double turn, double before, double after)
{
    return 2 * land->radius * fabs(oro_tan(turn / 2)) <= oro_min(before, after);
}

static double arrival_range(const searcher *s)
{
    return 4 * s->land->step / oro_min(s->land->turn, 1) +
           (s->trip.roads ? s->trip.roads->widest_margin : 0);
}

/* Near the goal, tries the one arc that ends on it. */
static void try_arrival(searcher *s, int32_t from, oro_point way, int32_t joins)
{
    const landscape *land = s->land;
    const pose *p = &s->poses.items[from];
    const double distance = plan_distance(p->at, s->trip.goal.at), leg = leg_length(land);
    if (distance > arrival_range(s) || distance == 0)
        return;
    const oro_point to = plan_heading(p->at, s->trip.goal.at);
    const double angle = oro_atan2(way.x * to.y - way.y * to.x, way.x * to.x + way.y * to.y);
    const int32_t corners = (int32_t)oro_max(oro_round(distance / leg), 1);
    const double turn = 2 * angle / (corners + 1);
    const double per_chord =
        fabs(turn) > 1e-9 ? oro_sin(turn / 2) / oro_sin(corners * turn / 2) : 1.0 / corners;
    const move m = {turn, distance * per_chord, corners, true, joins};
    const bool is_start = p->parent < 0;
    const double last_turn = p->opening - p->heading - turn * corners;
    if (s->closes_lap && !can_turn(land, last_turn, m.length, leg))
        return;
    if (fabs(angle) < ORO_PI / 3 && (is_start || m.length > 0.8 * leg) &&
        can_turn(land, turn, is_start ? m.length : p->last.length, m.length))
        try_move(s, from, m, way, direction_of(turn));
}

/* Whether a place that is `ahead` moves past a pose is too near to the road so far. Ancestors that
 * cannot be near yet are skipped. */
static bool is_crowded(const searcher *s, const pose *p, oro_point at, int32_t ahead)
{
    const double clearance = self_clearance(s->land), step = s->land->step;
    const int32_t neighbors = (int32_t)(2 * clearance / step) + 1;
    const int32_t last_stranger = p->depth + ahead - neighbors;
    const pose *poses = s->poses.items, *a = p;
    for (int32_t clear_to = last_stranger;;
         a = &poses[a->jump_depth >= clear_to ? a->jump : a->parent]) {
        const double spare = plan_distance(at, a->at) - clearance;
        /* A round trip ends where it began. */
        if (spare < 0 && a->depth <= last_stranger)
            return a->depth > 2 * neighbors || !s->nears_start;
        const int32_t skipped = (int32_t)oro_clamp(spare / step, 1, MOST_POSES);
        clear_to = a->depth - skipped < clear_to ? a->depth - skipped : clear_to;
        if (clear_to < 0)
            return false;
    }
}

static bool meets_itself(const searcher *s, const pose *p)
{
    if (!p->last.arrives)
        return is_crowded(s, p, p->at, 0);
    const pose *parent = &s->poses.items[p->parent];
    const oro_point by = direction_of(p->last.turn);
    oro_point at = parent->at, way = direction_of(parent->heading);
    for (int32_t k = 1; k <= p->last.corners; k++) {
        way = turned(way, by);
        at = plan_step(at, way, p->last.length);
        if (is_crowded(s, parent, at, k / CORNERS_A_MOVE))
            return true;
    }
    return false;
}

/* Tries the junction that is cheapest from here, and the one that lies ahead. */
static void try_junctions(searcher *s, int32_t from, oro_point way)
{
    const road_map *roads = s->trip.roads;
    const oro_point at = s->poses.items[from].at;
    const int32_t nearest = junction_for(roads, at);
    const double gap = nearest < 0 ? arrival_range(s) / 2
                                   : plan_distance(at, roads->stretches.items[nearest].from);
    if (gap > arrival_range(s))
        return;
    const int32_t tried[] = {nearest, junction_for(roads, plan_step(at, way, gap))};
    for (int k = 0; k < (tried[1] == nearest ? 1 : 2); k++)
        if (tried[k] >= 0) {
            s->trip.goal.at = roads->stretches.items[tried[k]].from;
            try_arrival(s, from, way, tried[k]);
        }
}

static void expand(searcher *s, int32_t from, const oro_point *rotations)
{
    const oro_point way = direction_of(s->poses.items[from].heading);
    const double leg = leg_length(s->land), before = s->poses.items[from].last.length;
    for (size_t k = 0; k < ORO_COUNT(turns); k++) {
        const move m = {turns[k] * s->land->turn / CORNERS_A_MOVE, leg, CORNERS_A_MOVE, false, 0};
        if (before >= leg || can_turn(s->land, m.turn, before, leg))
            try_move(s, from, m, way, rotations[k]);
    }
    if (s->trip.roads)
        try_junctions(s, from, way);
    else
        try_arrival(s, from, way, 0);
}

/* The poses that reach a goal, the best first, and at most one for each heading. */
typedef struct {
    int32_t poses[HEADINGS], count;
    uint32_t headings;
} arrivals;

/* Goes on for `patience` more cost after the first arrival, which may face the wrong way. */
static arrivals search_leg(searcher *s, arrivals starts, double patience)
{
    oro_point rotations[ORO_COUNT(turns)];
    for (size_t k = 0; k < ORO_COUNT(turns); k++)
        rotations[k] = direction_of(turns[k] * s->land->turn / CORNERS_A_MOVE);
    for (int64_t i = 0; i < s->field->grid.width * s->field->grid.height * HEADINGS; i++)
        s->best[i] = INFINITY;
    s->open.count = 0;
    for (int32_t i = 0; i < starts.count; i++)
        expand(s, starts.poses[i], rotations);

    arrivals found = {0};
    const int64_t most_poses = s->poses.count + s->effort.most_poses;
    double last_key = INFINITY;
    for (int64_t done = 0; s->open.count && s->poses.count < most_poses; done++) {
        const heap_entry next = heap_pop(&s->open);
        const pose *p = &s->poses.items[next.item];
        if (done % 4096 == 0)
            oro_progress(s->node, 0.5);
        if (next.key >= last_key)
            break;
        if (p->last.arrives && !(found.headings >> heading_class(p) & 1) && !meets_itself(s, p)) {
            found.headings |= 1u << heading_class(p);
            found.poses[found.count++] = (int32_t)next.item;
            last_key = oro_min(last_key, next.key + patience);
        } else if (!p->last.arrives && *best_like(s, p) == next.key) {
            const bool is_loop = meets_itself(s, p);
            *best_like(s, p) = is_loop ? INFINITY : -INFINITY;
            if (!is_loop)
                expand(s, (int32_t)next.item, rotations);
        }
    }
    return found;
}

/* Worth asking before a long search. */
static bool may_arrive(const searcher *s)
{
    const road_map *roads = s->trip.roads;
    const bool *reach = find_reach(s->node, s->land, s->poses.items[0].at);
    bool is_reached = !roads && is_in_reach(s->land, reach, s->trip.goal.at);
    for (int64_t i = 0; roads && i < roads->stretches.count; i++)
        is_reached |= is_in_reach(s->land, reach, roads->stretches.items[i].from);
    oro_release(s->node, reach);
    return is_reached;
}

static arrivals search_with_growing_effort(searcher *s, arrivals starts, double patience)
{
    arrivals ends = {0};
    for (size_t k = 0; k < ORO_COUNT(efforts) && !ends.count && (!k || may_arrive(s)); k++) {
        s->effort = efforts[k];
        ends = search_leg(s, starts, patience);
    }
    return ends;
}

/* The first heading is `way`. Each other costs `fee` for a radian that it is off. */
static arrivals start_at(searcher *s, oro_point from, oro_point way, double fee)
{
    s->best = oro_alloc(s->node, s->field->grid.width * s->field->grid.height * HEADINGS,
                        sizeof *s->best);
    arrivals starts = {.count = HEADINGS};
    const double heading = oro_atan2(way.y, way.x);
    for (int32_t k = 0; k < HEADINGS; k++) {
        starts.poses[k] = k;
        ARRAY_PUSH(s->node, &s->poses,
                   (pose){.at = from,
                          .lowest = from.z,
                          .highest = from.z,
                          .heading = heading + k * (2 * ORO_PI / HEADINGS),
                          .cost = fee * oro_min(k, HEADINGS - k) * (2 * ORO_PI / HEADINGS),
                          .last.length = INFINITY,
                          .parent = -1,
                          .jump = k});
    }
    return starts;
}

/* Drives each move again, from the last to the first, for its corners. */
static void trace_back(searcher *s, int32_t end, const waypoint *last_stop, road_plan *plan)
{
    const pose *poses = s->poses.items, *p;
    int64_t count = 1;
    for (p = &poses[end]; p->parent >= 0; p = &poses[p->parent])
        count += p->last.corners;
    ARRAY_RESERVE(s->node, plan, count);
    plan->count = count;
    plan->items[0] = (plan_corner){p->at, true};
    for (p = &poses[end]; p->parent >= 0; p = &poses[p->parent]) {
        pose again = poses[p->parent];
        if (p->last.arrives)
            s->trip.goal = *last_stop--;
        count -= p->last.corners;
        drive(&s->trip, &again, p->last, direction_of(again.heading), direction_of(p->last.turn),
              plan->items + count);
    }
}

static void release_searcher(searcher *s)
{
    oro_release(s->node, s->best);
    oro_release(s->node, s->poses.items);
    heap_release(s->node, &s->open);
}

static int64_t search_forward(oro_node *node, const landscape *land, const waypoint *stops,
                              int64_t count, road_plan *plan)
{
    cost_field field = cost_field_create(node, land);
    searcher s = {node, land, &field, .trip.land = land};
    const double about_turn = ORO_PI * land->step / land->turn;
    /* A lap starts as it can best end: halfway through its turn. */
    const bool is_round = same_place(stops[0].at, stops[count - 1].at);
    const oro_point way = is_round ? plan_tangent(stops[count - 2].at, stops[0].at, stops[1].at)
                                   : plan_heading(stops[0].at, stops[1].at);
    arrivals ends = start_at(&s, stops[0].at, way, is_round ? 2 * about_turn : 0);
    int64_t reached = 1;
    for (; reached < count; reached++) {
        s.trip.goal = stops[reached];
        s.closes_lap = is_round && reached + 1 == count;
        s.nears_start = plan_distance(stops[0].at, stops[reached].at) <= self_clearance(land);
        forget_goals(&field);
        add_goal(node, &field, stops[reached].at, 0, 0);
        spread_costs(node, land, &field);
        ends = search_with_growing_effort(&s, ends, reached + 1 < count ? 4 * about_turn : 0);
        if (!ends.count)
            break;
    }
    if (reached == count)
        trace_back(&s, ends.poses[0], &stops[count - 1], plan);
    release_searcher(&s);
    cost_field_release(node, &field);
    return reached;
}

int32_t search_branch(oro_node *node, const road_map *roads, oro_point from, bool is_thorough,
                      road_plan *plan)
{
    searcher s = {node, roads->land, &roads->field, .trip = {.land = roads->land, .roads = roads},
                  .effort = {BRANCH_GREED, is_thorough ? MOST_POSES : MOST_HASTY_POSES}};
    const int32_t nearest = junction_for(roads, from);
    const oro_point way =
        plan_heading(from, roads->stretches.items[nearest < 0 ? 0 : nearest].from);
    const arrivals starts = start_at(&s, from, way, 0);
    const arrivals ends =
        !is_thorough || may_arrive(&s) ? search_leg(&s, starts, 0) : (arrivals){0};
    const int32_t joins = ends.count ? s.poses.items[ends.poses[0]].last.joins : -1;
    if (joins >= 0)
        trace_back(&s, ends.poses[0], &(waypoint){.at = roads->stretches.items[joins].from}, plan);
    release_searcher(&s);
    return joins;
}

int64_t search_plan(oro_node *node, const landscape *land, const waypoint *stops, int64_t count,
                    road_plan *plan)
{
    const int64_t reached = search_forward(node, land, stops, count, plan);
    if (reached == count)
        return count;
    /* A cramped place such as a summit is far easier to leave than to hit. */
    waypoint *reversed = oro_scratch(node, count, sizeof *reversed);
    for (int64_t i = 0; i < count; i++)
        reversed[i] = stops[count - 1 - i];
    if (search_forward(node, land, reversed, count, plan) < count)
        return reached;
    for (plan_corner *a = plan->items, *b = &ARRAY_LAST(plan); a < b; a++, b--) {
        const plan_corner swapped = *a;
        *a = *b;
        *b = swapped;
    }
    return count;
}

/* Joins places as in Takahashi and Matsuyama's heuristic for Steiner trees: the place that is
 * cheapest to reach gets a road to wherever the network is nearest, and so on. Places that should
 * not matter to each other are searched at once, in a wave. A road that turns out to be crowded or
 * outdone by another of its wave is dropped, so waves depend on the land alone. */
#include "network.h"

#include "common/course.h"
#include <orograph/kit/field.h>

#include <stdlib.h>

enum { MOST_PLACES = 1000, MOST_IN_A_WAVE = 16 };

#define MAIN_WIDTHS_A_WIDTH 1.5
/* A road is searched again if its wave has cut the cost of its place to this share. */
#define OUTDONE 0.9
/* The most that a meter is taken to cost, in guessing which roads will be. */
#define USUAL_TOLL 1.3

/* A place that waits for its road. */
typedef struct {
    int64_t number; /* among the input's */
    oro_point at;
    double cost;  /* of reaching the roads, as estimated */
    bool is_hard; /* a hasty search has failed */
    road_plan plan;
    branch found;
} applicant;

typedef struct {
    oro_node *node;
    const oro_points *places;
    const oro_paths *given; /* or NULL; their draft, while that is searched */
    landscape land;
    road_map roads;
    ARRAY(applicant) waiting;
    applicant *wave[MOST_IN_A_WAVE];
    ARRAY(branch) branches;
} network;

static const char *place_in_words(oro_node *node, const oro_points *places, int64_t i)
{
    const oro_field *names = text_field(places->fields, places->field_count, "name");
    const char *name = names ? field_text(names, i) : "";
    return oro_format(node, "place %lld%s%.60s%s at %g %g", (long long)i + 1, *name ? " (" : "",
                      name, *name ? ")" : "", places->points[i].x, places->points[i].y);
}

static const waypoint *probe_places(oro_node *node, const route *options, const oro_points *places)
{
    if (places->count > MOST_PLACES)
        oro_fail(node, "%lld places are over the limit of %d", (long long)places->count,
                 MOST_PLACES);
    oro_point *at = oro_scratch(node, places->count, sizeof *at);
    memcpy(at, places->points, (size_t)places->count * sizeof *at);
    const bool *in_water = probe_land(node, ORO_OWN_GRID, options->sea_level, at, places->count);
    waypoint *stops = oro_scratch(node, places->count, sizeof *stops);
    for (int64_t i = 0; i < places->count; i++) {
        stops[i] = (waypoint){.at = at[i]};
        if (node->is_draft)
            continue;
        if (!boxes_meet(map_bounds(node), box_around(at[i], at[i], 0)))
            oro_fail(node, "%s is off the map", place_in_words(node, places, i));
        if (in_water[i])
            oro_fail(node, "%s is in water; move it onto land", place_in_words(node, places, i));
    }
    return stops;
}

static int by_cost(const void *a, const void *b)
{
    const applicant *p = a, *q = b;
    if (p->cost != q->cost)
        return p->cost < q->cost ? -1 : 1;
    if (!same_place(p->at, q->at))
        return (p->at.x != q->at.x ? p->at.x < q->at.x : p->at.y < q->at.y) ? -1 : 1;
    return p->number < q->number ? -1 : 1;
}

static void sort_by_distance(network *n, oro_point from)
{
    for (applicant *p = n->waiting.items; p < n->waiting.items + n->waiting.count; p++)
        p->cost = plan_distance(p->at, from);
    qsort(n->waiting.items, (size_t)n->waiting.count, sizeof(applicant), by_cost);
}

static void accept(network *n, applicant *p)
{
    const int64_t road = (n->given ? n->given->count : 0) + n->branches.count;
    p->found.plan = p->plan;
    ARRAY_PUSH(n->node, &n->branches, p->found);
    if (p->found.line)
        add_road(n->node, &n->roads, p->found.line, 0, (int32_t)road);
    spread_costs(n->node, &n->land, &n->roads.field);
    p->number = -1;
}

static void drop_accepted(network *n)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < n->waiting.count; i++)
        if (n->waiting.items[i].number >= 0)
            n->waiting.items[kept++] = n->waiting.items[i];
    n->waiting.count = kept;
}

static bool join_pair(network *n, applicant *p, applicant *hub)
{
    if (search_plan(n->node, &n->land, (waypoint[]){{.at = p->at}, {.at = hub->at}}, 2, &p->plan) <
        2)
        return false;
    relax_plan(n->node, &n->land, NULL, &p->plan);
    p->found = (branch){align_road(n->node, n->land.options, &p->plan, false), .junction.road = -1};
    accept(n, p);
    hub->number = -1;
    return true;
}

/* Starts from the middle, from where the waves can spread to all sides. If the hub's two nearest
 * places both fail to reach it, the fault is taken to be its own. */
static bool lay_first_road(network *n)
{
    oro_point middle = {0, 0, 0};
    /* The mean's rounding must not follow the order in which the places came. */
    sort_by_distance(n, middle);
    for (int64_t i = 0; i < n->waiting.count; i++)
        middle = segment_point(middle, n->waiting.items[i].at, 1 / (double)(i + 1));
    sort_by_distance(n, middle);
    sort_by_distance(n, n->waiting.items[0].at);
    applicant *hub = n->waiting.items, *end = hub + n->waiting.count, *first = hub + 1;
    while (first < end && first->cost <= oro_max(n->land.options->width / 2, 1e-3))
        first++;
    if (first == end) {
        n->waiting.count = 0;
        return true;
    }
    if (join_pair(n, first, hub) || (first + 1 < end && join_pair(n, first + 1, hub))) {
        drop_accepted(n);
        return true;
    }
    if (is_last_attempt(n->node, &n->land))
        oro_fail(
            n->node, "there is no way to %s from %s %s",
            place_in_words(n->node, n->places, hub->number),
            place_in_words(n->node, n->places, first->number),
            limits_between(n->node, &n->land, (waypoint[]){{.at = first->at}, {.at = hub->at}}, 2));
    return false;
}

/* Whether the road of `q`, if it runs about straight, will be cheaper for `p` to join. */
static bool waits_for(const network *n, const applicant *p, const applicant *q)
{
    const int32_t joins = junction_for(&n->roads, q->at);
    const oro_point end = joins < 0 ? q->at : n->roads.stretches.items[joins].from;
    const double toll = oro_clamp(q->cost / oro_max(plan_distance(q->at, end), 1), 1, USUAL_TOLL);
    return segment_distance(q->at, end, p->at) * toll < OUTDONE * p->cost;
}

/* A thorough search may take much memory, and so runs alone. */
static int64_t choose_wave(network *n)
{
    applicant *all = n->waiting.items;
    for (applicant *p = all; p < all + n->waiting.count; p++)
        p->cost = cost_to_goal(&n->land, &n->roads.field, p->at);
    qsort(all, (size_t)n->waiting.count, sizeof *all, by_cost);
    int64_t count = 0;
    for (applicant *p = all; p < all + n->waiting.count && count < MOST_IN_A_WAVE; p++) {
        bool is_ready = p == all || !(p->is_hard || all->is_hard);
        for (const applicant *q = all; q < p && is_ready; q++)
            is_ready = !waits_for(n, p, q);
        if (is_ready)
            n->wave[count++] = p;
    }
    return count;
}

/* A place right beside a road gets a straight drive, which may have to leave the ground. */
static void plan_drive(oro_node *node, const route *options, applicant *p, stretch beside)
{
    const double share = segment_nearest(beside.from, beside.to, p->at);
    beside.source += share * beside.span;
    beside.from = segment_point(beside.from, beside.to, share);
    p->found.junction = beside;
    const double length = plan_distance(p->at, beside.from);
    if (length <= oro_max(options->width / 4, 1e-3))
        return;
    const double rise = options->max_grade * length * share_that_climbs(options, length, length);
    oro_point start = p->at;
    start.z = oro_clamp(start.z, beside.from.z - rise, beside.from.z + rise);
    ARRAY_PUSH(node, &p->plan, (plan_corner){start, true});
    ARRAY_PUSH(node, &p->plan, (plan_corner){beside.from, true});
}

static void find_branch(oro_node *node, void *context, int64_t index)
{
    const network *n = context;
    applicant *p = n->wave[index];
    p->plan = (road_plan){0};
    p->found = (branch){.junction.road = -1};
    const int32_t beside = stretch_beside(&n->roads, p->at);
    const int32_t joins =
        beside < 0 ? search_branch(node, &n->roads, p->at, p->is_hard, &p->plan) : -1;
    if (beside >= 0)
        plan_drive(node, n->land.options, p, n->roads.stretches.items[beside]);
    if (joins >= 0) {
        p->found.junction = n->roads.stretches.items[joins];
        relax_plan(node, &n->land, &n->roads, &p->plan);
    }
    if (p->plan.count)
        p->found.line = align_road(node, n->land.options, &p->plan, true);
}

static bool still_fits(const network *n, const applicant *p)
{
    for (int64_t i = 0; i + 1 < p->plan.count; i++)
        if (!keeps_clear(&n->roads, p->plan.items[i].at, &p->found.junction.from))
            return false;
    return cost_to_goal(&n->land, &n->roads.field, p->at) >= OUTDONE * p->cost;
}

/* Returns false if a place cannot be reached within the part of the map that was surveyed. */
static bool run_wave(network *n)
{
    const int64_t count = choose_wave(n);
    oro_parallel(n->node, count, find_branch, n);
    for (int64_t k = 0; k < count; k++) {
        applicant *p = n->wave[k];
        const bool is_found = p->found.junction.road >= 0;
        if (!is_found && p->is_hard && is_last_attempt(n->node, &n->land))
            oro_fail(n->node, "there is no way from %s to the other roads %s",
                     place_in_words(n->node, n->places, p->number),
                     limits_to_roads(n->node, &n->roads, p->at));
        if (!is_found && p->is_hard)
            return false;
        p->is_hard |= !is_found;
        if (is_found && (k == 0 || still_fits(n, p)))
            accept(n, p);
        else
            oro_release(n->node, p->plan.items);
    }
    drop_accepted(n);
    return true;
}

static bool join_all(network *n, const waypoint *stops)
{
    n->waiting.count = n->branches.count = 0;
    ARRAY_RESERVE(n->node, &n->waiting, n->places->count);
    for (int64_t i = 0; i < n->places->count; i++)
        ARRAY_PUSH(n->node, &n->waiting, (applicant){.number = i, .at = stops[i].at});
    for (int64_t p = 0; n->given && p < n->given->count; p++)
        if (!(n->given->flags[p] & (ORO_PATH_DOWNHILL | ORO_PATH_OUTLINE)))
            add_road(n->node, &n->roads, n->given, p, (int32_t)p);
    if (n->given && n->given->count && !n->roads.field.open.count) {
        if (is_last_attempt(n->node, &n->land))
            oro_fail(n->node, "\"roads\" has no road on the map to join; rivers, outlines, bridges "
                              "and tunnels do not count");
        return false;
    }
    spread_costs(n->node, &n->land, &n->roads.field);
    bool goes_well = n->roads.stretches.count > 0 || lay_first_road(n);
    while (goes_well && n->waiting.count)
        goes_well = run_wave(n);
    return goes_well;
}

/* Moves a junction from the draft of a given road to the nearest place on the true one. */
static void find_true_junction(const oro_paths *roads, stretch *joined)
{
    const oro_point drafted = joined->from;
    double least = INFINITY;
    for (int64_t i = roads->starts[joined->road]; i + 1 < roads->starts[joined->road + 1]; i++) {
        const double share = segment_nearest(roads->points[i], roads->points[i + 1], drafted);
        const oro_point at = segment_point(roads->points[i], roads->points[i + 1], share);
        if (plan_distance(at, drafted) < least) {
            least = plan_distance(at, drafted);
            joined->source = (double)i + share;
            joined->from = share < 1 ? at : roads->points[i + 1];
        }
    }
}

/* False if the true roads are not where their draft is. */
static bool rejoin_given(const network *n, const oro_paths *roads, branch *b)
{
    const oro_point drafted = b->junction.from;
    find_true_junction(roads, &b->junction);
    if (!(roads->flags[b->junction.road] & ORO_PATH_GRADED))
        oro_drape(n->node, ROUTE_GROUND, &b->junction.from, 1);
    if (b->plan.count)
        ARRAY_LAST(&b->plan).at = (oro_point){b->junction.from.x, b->junction.from.y, drafted.z};
    return plan_distance(drafted, b->junction.from) <= n->land.options->width / 4;
}

/* Each branch comes after the road that it joins, whose true height is then known. */
static bool settle_branches(network *n)
{
    const oro_paths *roads = n->node->in[ROUTE_ROADS]->geometry;
    const int64_t given = n->given ? n->given->count : 0;
    if (n->given && roads->count != given)
        return false;
    audit all = {0};
    for (branch *b = n->branches.items; b < n->branches.items + n->branches.count; b++) {
        stretch *joined = &b->junction;
        if (joined->road >= given) {
            const oro_paths *road = n->branches.items[joined->road - given].line;
            const int64_t before = (int64_t)joined->source;
            const double share = joined->source - (double)before;
            joined->from.z =
                oro_mix(road->points[before].z, road->points[before + (share > 0)].z, share);
        } else if (joined->road >= 0 && !rejoin_given(n, roads, b)) {
            return false;
        }
        if (b->line)
            b->line = settle_road(n->node, n->land.options, &b->plan, b->line,
                                  joined->road >= 0 ? &joined->from.z : NULL, &all);
    }
    return passes(n->node, all);
}

const oro_paths *build_network(oro_node *node, const route *options)
{
    /* Any road may become the busiest, so all are searched at its width. */
    route widest = *options;
    widest.width =
        oro_given(options->main_width) ? options->main_width : MAIN_WIDTHS_A_WIDTH * options->width;
    const oro_port *roads = node->in[ROUTE_ROADS];
    const oro_paths *given = roads->type ? roads->geometry : NULL;
    network n = {node, .places = node->in[ROUTE_PLACES]->geometry};
    if (given)
        check_point_limit(node, given, node->in[ROUTE_GROUND]->grid.spacing,
                          "give shorter \"roads\"");
    const waypoint *stops = n.places->count ? probe_places(node, options, n.places) : NULL;
    attempt attempts[MOST_ATTEMPTS];
    const int32_t count =
        stops ? list_attempts(&widest, node, stops, n.places->count, attempts) : 0;
    bool is_done = false;
    for (const attempt *trial = attempts; trial < attempts + count && !is_done; trial++) {
        n.given = trial->options.level == ORO_DRAFT ? roads->draft_geometry : given;
        n.land = survey_land(&trial->options, node, trial->area);
        n.roads = road_map_create(node, &n.land);
        is_done = join_all(&n, stops_on_level(node, &trial->options, stops, n.places->count)) &&
                  (trial->options.level == ORO_OWN_GRID || settle_branches(&n));
        road_map_release(node, &n.roads);
        oro_release(node, n.land.map.plots);
    }
    return join_branches(node, given, n.branches.items, is_done ? n.branches.count : 0,
                         options->width, widest.width);
}

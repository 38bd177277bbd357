/* Improves the search's plan, which has only a few kinds of bend. Stretches of every length are
 * bowed sideways, and stay so if that is cheaper and within the limits. */
#include "route.h"

#include "common/profile.h"

#include <stdlib.h>

enum { ROUNDS = 8, MOST_REACH = 256 /* corners on each side of a bow's middle */ };
/* The corners past a bow whose turns or heights it may change. */
enum { MARGIN = 3 };

typedef struct {
    const landscape *land;
    const road_map *joined; /* or NULL */
    road_plan *plan;
    int64_t first, count; /* the corners that are being tried */
    double *weights;      /* how far each of them moves with the bow */
    oro_point *trial;
    profile_point *profile;
    double *tolls;
} relaxer;

/* What a stretch costs, and how near it comes to the limits that the search may have reached. */
typedef struct {
    double cost, deepest, longest_span, shortfall;
} appraisal;

static const appraisal forbidden = {.cost = INFINITY};

/* Fills in the profile's ground, and returns the cost of the bends. */
static double lay_out_trial(const relaxer *r)
{
    const oro_point *at = r->trial;
    double along = 0, before = 0, tangent_before = 0, cost = 0;
    for (int64_t i = 0; i < r->count; i++) {
        const bool is_inner = i > 0 && i + 1 < r->count;
        const double after = i + 1 < r->count ? plan_distance(at[i], at[i + 1]) : 0;
        const double tangent = is_inner ? half_turn_tangent(at[i - 1], at[i], at[i + 1]) : 0;
        const plot here = plot_at(&r->land->map, at[i]);
        const bool is_waypoint = r->plan->items[r->first + i].is_waypoint;
        if (is_inner && (!(2 * r->land->radius * tangent < oro_min(before, after)) ||
                         !(is_waypoint || is_passable(r->land, at[i], here))))
            return INFINITY;
        const double share =
            r->joined && i > 0
                ? share_that_climbs(r->land->options,
                                    plan_distance(at[i - 1], ARRAY_LAST(r->plan).at), before)
                : 1;
        along += share * before *
                 (share_after_rounding(tangent_before) + share_after_rounding(tangent)) / 2;
        r->profile[i] = (profile_point){.along = along,
                                        .ground = here.ground,
                                        .low = -INFINITY,
                                        .high = INFINITY,
                                        .is_wet = is_inner && is_wet(here)};
        if (!is_inner || is_waypoint)
            pin_height(&r->profile[i], at[i].z);
        r->tolls[i] = here.value;
        cost += is_inner ? bend_cost(r->land, 2 * tangent, (before + after) / 2) : 0;
        before = after;
        tangent_before = tangent;
    }
    return cost;
}

static appraisal appraise(const relaxer *r, oro_point shift)
{
    for (int64_t i = 0; i < r->count; i++)
        r->trial[i] = plan_step(r->plan->items[r->first + i].at, shift, r->weights[i]);
    const double grade = r->land->options->max_grade;
    appraisal a = {.cost = lay_out_trial(r)};
    if (a.cost == INFINITY)
        return forbidden;
    a.shortfall = spread_bounds(r->profile, r->count, grade);
    if (a.shortfall > HEIGHT_TOLERANCE)
        return forbidden;
    balance_profile(r->profile, r->count, grade);
    double span = 0;
    for (int64_t i = 0; i < r->count; i++) {
        const profile_point *p = &r->profile[i];
        const double length = (p[i + 1 < r->count].along - p[-(i > 0)].along) / 2;
        const double depth = p->is_wet ? oro_min(p->z - p->ground, 0) : p->z - p->ground;
        span = p->is_wet ? span + length : 0;
        a.cost += length * (r->tolls[i] + earthwork_cost(r->land, depth));
        a.deepest = oro_max(a.deepest, fabs(depth));
        a.longest_span = oro_max(a.longest_span, span);
    }
    return a;
}

/* Whether a corner of the trial has come too near to another part of the road. */
static bool crowds_the_road(const relaxer *r)
{
    const double clearance = self_clearance(r->land), leg = leg_length(r->land);
    const int64_t neighbors = (int64_t)(3 * clearance / leg);
    for (int64_t i = 0; i < r->count; i += 2)
        for (int64_t k = 0; k < r->plan->count;) {
            const bool is_tried = k >= r->first && k < r->first + r->count;
            const oro_point was = r->plan->items[k].at;
            const double distance =
                plan_distance(r->trial[i], is_tried ? r->trial[k - r->first] : was);
            if (distance < clearance && llabs(k - r->first - i) > neighbors &&
                distance < plan_distance(r->plan->items[r->first + i].at, was))
                return true;
            /* No leg is ever stretched to twice its length. */
            k += (int64_t)oro_clamp((distance - clearance) / (2 * leg), 1, INT32_MAX);
        }
    return false;
}

static bool crowds_other_roads(const relaxer *r)
{
    for (int64_t i = 0; r->joined && i < r->count; i++)
        if (r->weights[i] != 0 && !keeps_clear(r->joined, r->trial[i], &ARRAY_LAST(r->plan).at))
            return true;
    return false;
}

static bool has_even_legs(const relaxer *r)
{
    const double leg = leg_length(r->land);
    for (int64_t i = 1; i < r->count; i++) {
        const double squared = plan_distance_squared(r->trial[i - 1], r->trial[i]);
        if (squared > 4 * leg * leg || squared < leg * leg / 16)
            return false;
    }
    return true;
}

static void adopt_trial(const relaxer *r)
{
    for (int64_t i = 0; i < r->count; i++)
        r->plan->items[r->first + i].at =
            (oro_point){r->trial[i].x, r->trial[i].y, r->profile[i].z};
}

static void keep_if_better(relaxer *r, oro_point shift, appraisal now)
{
    const route *o = r->land->options;
    const appraisal then = appraise(r, shift);
    if (!(then.cost < now.cost) || then.shortfall > now.shortfall + 1e-9 ||
        then.deepest > oro_max(now.deepest, o->max_cut) ||
        then.longest_span > oro_max(now.longest_span, o->max_bridge) || !has_even_legs(r) ||
        crowds_the_road(r) || crowds_other_roads(r))
        return;
    adopt_trial(r);
}

/* Weighs the corners from `from` to `to` for a bow that leaves waypoints where they are. */
static void shape_bow(relaxer *r, int64_t from, int64_t to)
{
    const int64_t last = r->plan->count - 1, middle = (from + to) / 2;
    r->first = oro_clampi(from - MARGIN, 0, last);
    r->count = oro_clampi(to + MARGIN, 0, last) - r->first + 1;
    for (int64_t i = 0; i < r->count; i++) {
        const double u = (double)(r->first + i - middle) / (double)(to - middle);
        const double arch = oro_max(1 - u * u, 0);
        r->weights[i] = arch * arch * arch;
    }
    /* Near a waypoint the bow pivots about it. */
    for (int64_t k = 0; k < r->count; k++)
        for (int64_t i = 0;
             r->plan->items[r->first + k].is_waypoint && r->weights[k] > 0 && i < r->count; i++)
            if (i != k)
                r->weights[i] *= (double)(i - k) / (double)(to - middle);
    for (int64_t k = 0; k < r->count; k++)
        r->weights[k] *= !r->plan->items[r->first + k].is_waypoint;
}

/* Tries a bow each way, and then the lowest point of the parabola through the three costs. */
static void bow(relaxer *r, oro_point way, double trial)
{
    const oro_point zero = {0, 0, 0};
    const appraisal now = appraise(r, zero);
    const double ahead = appraise(r, plan_step(zero, way, trial)).cost - now.cost;
    const double behind = appraise(r, plan_step(zero, way, -trial)).cost - now.cost;
    double best = ahead < behind ? 1 : -1;
    if (ahead + behind > 0 && ahead + behind < INFINITY)
        best = oro_clamp((behind - ahead) / (2 * (ahead + behind)), -3, 3);
    else if (!(oro_min(ahead, behind) < 0))
        return;
    keep_if_better(r, plan_step(zero, way, best * trial), now);
}

static void relax_at_scale(relaxer *r, int64_t reach, int32_t round)
{
    const int64_t last = r->plan->count - 1;
    const double leg = leg_length(r->land);
    /* Bolder in the first rounds. The middles shift from round to round. */
    const double trial = leg * (double)reach * oro_min((double)reach, 16) / (200 * (1 + round));
    for (int64_t middle = reach * (round * 3 % ROUNDS) / ROUNDS; middle <= last; middle += reach) {
        /* The corner at which a lap closes is not appraised, so its legs stay. */
        if (is_lap(r->plan) && (middle - reach < 1 || middle + reach >= last))
            continue;
        shape_bow(r, middle - reach, middle + reach);
        const plan_corner *c = r->plan->items;
        const oro_point way = plan_heading(c[oro_clampi(middle - reach / 2, 0, last)].at,
                                           c[oro_clampi(middle + reach / 2, 0, last)].at);
        bow(r, plan_right(way), trial);
    }
}

/* The search's heights lag behind the ground, where a profile looks ahead. */
static void balance_whole_plan(relaxer *r)
{
    r->first = 0;
    r->count = r->plan->count;
    memset(r->weights, 0, (size_t)r->count * sizeof *r->weights);
    if (appraise(r, (oro_point){0, 0, 0}).cost < INFINITY)
        adopt_trial(r);
}

static void relax_rounds(oro_node *node, relaxer *r)
{
    for (int32_t round = 0; round < ROUNDS; round++)
        for (int64_t reach = MOST_REACH; reach >= 4; reach /= 2) {
            oro_progress(node, 0.5 + 0.5 * round / ROUNDS);
            if (reach < r->plan->count)
                relax_at_scale(r, reach, round);
        }
}

/* Makes another corner of a lap its first and last. */
static void restart_lap(oro_node *node, road_plan *plan, int64_t start)
{
    plan_corner *was = oro_scratch(node, plan->count, sizeof *was);
    memcpy(was, plan->items, (size_t)plan->count * sizeof *was);
    for (int64_t i = 0; i < plan->count; i++)
        plan->items[i] = was[(start + i) % (plan->count - 1)];
}

void relax_plan(oro_node *node, const landscape *land, const road_map *joined, road_plan *plan)
{
    const int64_t room = plan->count;
    relaxer r = {.land = land,
                 .joined = joined,
                 .plan = plan,
                 .weights = oro_scratch(node, room, sizeof *r.weights),
                 .trial = oro_scratch(node, room, sizeof *r.trial),
                 .profile = oro_scratch(node, room, sizeof *r.profile),
                 .tolls = oro_scratch(node, room, sizeof *r.tolls)};
    balance_whole_plan(&r);
    relax_rounds(node, &r);
    if (is_lap(plan)) {
        restart_lap(node, plan, room / 2);
        relax_rounds(node, &r);
        restart_lap(node, plan, room - 1 - room / 2);
    }
}

/* Keeps the whole network within a grade. The mean of the highest heights below the wanted ones
 * that keep to it, and the lowest above, keeps to it too, and cuts as deep as it fills. */
#include "network.h"

#include <orograph/kit/heap.h>

/* A road with heights of its own may be bent to this grade, or to its steepest, to meet another. */
#define USUAL_GRADE 0.1
#define ANY_GRADE 1e6

double *rises_at(const network *n, double grade)
{
    const oro_paths *paths = &n->works->stations;
    double *rises = filled_with(n, INFINITY);
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i + 1 < paths->starts[p + 1]; i++)
            rises[i] = grade * plan_distance(n->at[i], n->at[i + 1]);
    return rises;
}

static void list_ties_by_station(network *n)
{
    int32_t *starts = n->tie_starts = oro_alloc(n->node, n->count + 1, sizeof *starts);
    n->ties_by_station = oro_alloc(n->node, 2 * n->ties.count, sizeof *n->ties_by_station);
    for (int64_t k = 0; k < n->ties.count; k++) {
        starts[n->ties.items[k].station]++;
        starts[nearest_other(n->ties.items[k])]++;
    }
    for (int64_t i = 0; i < n->count; i++)
        starts[i + 1] += starts[i];
    for (int32_t k = 0; k < n->ties.count; k++) {
        n->ties_by_station[--starts[n->ties.items[k].station]] = k;
        n->ties_by_station[--starts[nearest_other(n->ties.items[k])]] = k;
    }
}

typedef struct {
    const network *network;
    const double *rises;
    double *values;
    heap lowered;
} envelope;

static void offer(envelope *e, int64_t station, double value)
{
    if (value < e->values[station]) {
        e->values[station] = value;
        heap_push(e->network->node, &e->lowered, value, station);
    }
}

static void offer_to_other_roads(envelope *e, int64_t i)
{
    const network *n = e->network;
    offer(e, n->rings[i], e->values[i]);
    for (int32_t k = n->tie_starts[i]; k < n->tie_starts[i + 1]; k++) {
        const tie t = n->ties.items[n->ties_by_station[k]];
        const double rise = t.allowed + e->rises[t.other] * oro_minf(t.share, 1 - t.share);
        offer(e, t.station == i ? nearest_other(t) : t.station, e->values[i] + rise);
    }
}

/* Two sweeps settle each path, and Dijkstra's search only what the junctions then change. */
void lower_to_envelope(network *n, const double *rises, double *values)
{
    if (!n->tie_starts)
        list_ties_by_station(n);
    for (int64_t i = 1; i < n->count; i++)
        values[i] = oro_min(values[i], values[i - 1] + rises[i - 1]);
    for (int64_t i = n->count - 2; i >= 0; i--)
        values[i] = oro_min(values[i], values[i + 1] + rises[i]);
    envelope e = {n, rises, values, {0}};
    for (int64_t i = 0; i < n->count; i++)
        offer_to_other_roads(&e, i);
    while (e.lowered.count) {
        const heap_entry next = heap_pop(&e.lowered);
        const int64_t i = next.item;
        if (next.key > values[i])
            continue;
        if (i > 0)
            offer(&e, i - 1, values[i] + rises[i - 1]);
        if (i + 1 < n->count)
            offer(&e, i + 1, values[i] + rises[i]);
        offer_to_other_roads(&e, i);
    }
    heap_release(n->node, &e.lowered);
    oro_progress(n->node, 0.5);
}

static double *own_rises(const network *n)
{
    const oro_paths *paths = &n->works->stations;
    double *rises = rises_at(n, 1);
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t first = paths->starts[p], last = paths->starts[p + 1] - 1;
        double grade = n->works->roads[first].is_own ? USUAL_GRADE : ANY_GRADE;
        for (int64_t i = first; i < last; i++)
            grade = oro_max(grade, fabs(n->at[i + 1].z - n->at[i].z) / oro_max(rises[i], 1e-9));
        for (int64_t i = first; i < last; i++)
            rises[i] *= grade;
    }
    return rises;
}

/* A draft's ground is too coarse to hold a road to its grade. */
static bool is_strict(const network *n)
{
    return oro_given(n->carve->max_grade) && !n->node->is_draft;
}

static void check_own_heights(const network *n, const double *rises)
{
    for (int64_t i = 0; i + 1 < n->count; i++) {
        const double rise = fabs(n->at[i + 1].z - n->at[i].z);
        if (n->works->roads[i].is_own && rise > rises[i] + HEIGHT_TOLERANCE)
            oro_fail(n->node,
                     "the road at %g %g has heights of its own, whose grade of %.3g is above the "
                     "\"max-grade\" of %g; raise that or leave it out, or give a path without z",
                     n->at[i].x, n->at[i].y, rise / plan_distance(n->at[i], n->at[i + 1]),
                     n->carve->max_grade);
    }
}

/* The most that the pins allow of each station's height, times `side`. */
static double *bounds_from_pins(network *n, const double *rises, double side)
{
    double *bounds = filled_with(n, INFINITY);
    for (int64_t k = 0; k < n->pins.count; k++)
        bounds[n->pins.items[k]] = side * n->at[n->pins.items[k]].z;
    lower_to_envelope(n, rises, bounds);
    return bounds;
}

/* The pin that the others hold back the most, and by how much. */
static double worst_pin(const network *n, const double *bounds, double side, oro_point *at)
{
    double most = 0;
    for (int64_t k = 0; k < n->pins.count; k++) {
        const int32_t i = n->pins.items[k];
        if (side * n->at[i].z - bounds[i] > most) {
            most = side * n->at[i].z - bounds[i];
            *at = n->at[i];
        }
    }
    return most;
}

static bool can_keep_pins(const network *n, const double *highs, const double *negated_lows)
{
    oro_point top = {0}, bottom = {0};
    const double excess = worst_pin(n, highs, 1, &top);
    worst_pin(n, negated_lows, -1, &bottom);
    if (excess > HEIGHT_TOLERANCE && is_strict(n))
        oro_fail(
            n->node,
            "a \"max-grade\" of %g forbids the roads to meet the ground both at %g %g and at %g "
            "%g: those ends are %.4g m apart in height, which is %.4g m too much. Raise "
            "\"max-grade\" or leave it out, let `route` find a longer way, or set ends=\"free\"",
            n->carve->max_grade, bottom.x, bottom.y, top.x, top.y, top.z - bottom.z, excess);
    return excess <= HEIGHT_TOLERANCE;
}

static void raise_lows(network *n, const double *floors, const double *highs, double *negated_lows)
{
    for (int64_t i = 0; i < n->count; i++) {
        if (is_strict(n) && highs[i] < floors[i] - n->carve->headroom - HEIGHT_TOLERANCE)
            oro_fail(
                n->node,
                "a \"max-grade\" of %g forbids the road to get above the water at %g %g; raise "
                "it, or move the road's end",
                n->carve->max_grade, n->at[i].x, n->at[i].y);
        negated_lows[i] = oro_min(negated_lows[i], -oro_min(floors[i], highs[i]));
    }
}

static void balance(network *n, const double *rises, const double *highs,
                    const double *negated_lows, double *z)
{
    double *negated = oro_alloc(n->node, n->count, sizeof *negated);
    for (int64_t i = 0; i < n->count; i++)
        negated[i] = -z[i];
    lower_to_envelope(n, rises, z);
    lower_to_envelope(n, rises, negated);
    for (int64_t i = 0; i < n->count; i++)
        z[i] = oro_min(oro_max((z[i] - negated[i]) / 2, -negated_lows[i]), highs[i]);
    oro_release(n->node, negated);
}

void limit_grade(network *n, const double *floors, double *z)
{
    const bool is_asked = oro_given(n->carve->max_grade);
    double *rises = is_asked ? rises_at(n, n->carve->max_grade) : own_rises(n);
    if (is_strict(n))
        check_own_heights(n, rises);
    double *highs = bounds_from_pins(n, rises, 1), *negated_lows = bounds_from_pins(n, rises, -1);
    if (can_keep_pins(n, highs, negated_lows)) {
        if (floors) {
            raise_lows(n, floors, highs, negated_lows);
            lower_to_envelope(n, rises, negated_lows);
        }
        balance(n, rises, highs, negated_lows, z);
    }
    oro_release(n->node, rises);
    oro_release(n->node, highs);
    oro_release(n->node, negated_lows);
}

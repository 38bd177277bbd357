/* Routes rivers one after another over a network, from the highest free stop to an outlet.
 *
 * A search always goes on from the lowest stop that it has seen. On a slope that is the lowest
 * neighbor. In a dead end it floods the hollow until it spills over the lowest pass, and the way
 * back from the outlet leaves out the detours. No stop is visited twice. */
#include "network.h"

#include "common/course.h"
#include "common/places.h"
#include <orograph/kit/heap.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

/* In meters. Lets luck rank the stops of a plain too. */
#define LEAST_RISE 1e-3

typedef struct {
    int32_t seen_by, left_by; /* the last searches, counted from 1, that reached and left it */
    int32_t parent;
} visit;

typedef struct {
    const river *options;
    oro_node *node;
    network net;
    buckets step_index;
    bool *is_blocked; /* by step */
    visit *visits;    /* by stop */
    int32_t search;
    uint64_t luck; /* of this search, from the place of its source */
    heap frontier;
    ARRAY(oro_point) course;
} router;

static uint64_t lot_of(const router *r, uint64_t seed, int32_t stop)
{
    return place_hash(seed, r->net.stops.items[stop].x, r->net.stops.items[stop].y);
}

/* Of stops at one height a random one comes first, or rivers would share a direction. */
static void reach(router *r, int32_t stop, int32_t parent)
{
    const uint64_t lot = lot_of(r, r->luck, stop) >> 33;
    r->visits[stop].seen_by = r->search;
    r->visits[stop].parent = parent;
    heap_push(r->node, &r->frontier, r->net.stops.items[stop].z, (int64_t)(lot << 32) + stop);
}

/* Reaches the free neighbors of a stop. Returns a random one that is no higher, or -1. */
static int32_t leave(router *r, int32_t stop)
{
    int32_t chosen = -1;
    uint64_t best_lot = 0;
    r->visits[stop].left_by = r->search;
    for (int32_t i = r->net.starts[stop]; i < r->net.starts[stop + 1]; i++) {
        const int32_t next = other_stop(r->net.steps.items[r->net.steps_at[i]], stop);
        if (r->is_blocked[r->net.steps_at[i]] || r->visits[next].seen_by == r->search)
            continue;
        reach(r, next, stop);
        const uint64_t lot = lot_of(r, ~r->luck, next);
        if (r->net.stops.items[next].z <= r->net.stops.items[stop].z && lot >= best_lot) {
            chosen = next;
            best_lot = lot;
        }
    }
    return chosen;
}

static int32_t lowest_open_stop(router *r)
{
    while (r->frontier.count) {
        const int32_t stop = (int32_t)(heap_pop(&r->frontier).item & INT32_MAX);
        if (r->visits[stop].left_by != r->search)
            return stop;
    }
    return -1;
}

/* The outlet that water from a source finds, or -1 if other rivers have boxed it in. */
static int32_t find_outlet(router *r, int32_t source)
{
    r->search++;
    r->luck = lot_of(r, r->node->seed, source);
    r->frontier.count = 0;
    reach(r, source, -1);
    int32_t stop = source;
    while (stop >= 0 && !r->net.is_outlet.items[stop]) {
        const int32_t random = leave(r, stop);
        stop = r->options->choose == CHOOSE_RANDOM && random >= 0 ? random : lowest_open_stop(r);
    }
    return stop;
}

static void trace_back(router *r, int32_t outlet)
{
    int64_t count = 0;
    for (int32_t stop = outlet; stop >= 0; stop = r->visits[stop].parent)
        count++;
    ARRAY_RESERVE(r->node, &r->course, count);
    r->course.count = count;
    for (int32_t stop = outlet; stop >= 0; stop = r->visits[stop].parent)
        r->course.items[--count] = r->net.stops.items[stop];
}

/* Drapes some places, and says which lie in the sea or in a lake. In scratch memory. */
static const bool *find_wet(const router *r, oro_point *places, int64_t count)
{
    bool *is_wet = oro_scratch(r->node, count, sizeof *is_wet);
    const bool has_lakes = r->node->in[RIVER_LAKES]->type;
    if (has_lakes)
        oro_drape(r->node, RIVER_LAKES, places, count);
    for (int64_t i = 0; i < count; i++)
        is_wet[i] = has_lakes && is_lake(places[i].z);
    oro_drape(r->node, RIVER_GROUND, places, count);
    for (int64_t i = 0; i < count; i++)
        is_wet[i] |= places[i].z <= r->options->sea_level;
    return is_wet;
}

/* Ends the course a little past the first shore, which may be an inlet between two dry stops,
 * and makes its z the lowest ground so far. */
static void stop_at_the_shore(router *r)
{
    const double spacing = r->node->in[RIVER_GROUND]->grid.spacing;
    oro_point *course = r->course.items;
    int64_t *starts = oro_scratch(r->node, r->course.count, sizeof *starts);
    starts[0] = 0;
    for (int64_t i = 1; i < r->course.count; i++)
        starts[i] = starts[i - 1] + parts_of(plan_distance(course[i - 1], course[i]), spacing);

    const int64_t count = starts[r->course.count - 1];
    oro_point *places = oro_scratch(r->node, count, sizeof *places);
    for (int64_t i = 1; i < r->course.count; i++)
        for (int64_t k = starts[i - 1]; k < starts[i]; k++)
            places[k] =
                segment_point(course[i], course[i - 1],
                              (double)(starts[i] - 1 - k) / (double)(starts[i] - starts[i - 1]));

    const bool *is_wet = find_wet(r, places, count);
    int64_t shore = 0, last = 1;
    while (shore < count - 1 && !is_wet[shore])
        shore++;
    while (starts[last] <= shore)
        last++;
    int64_t mouth = shore;
    while (mouth + 1 < starts[last] && is_wet[mouth + 1] &&
           plan_distance(places[shore], places[mouth]) < r->options->width + spacing)
        mouth++;
    course[last] = places[mouth];
    r->course.count = last + 1;

    for (int64_t k = 0; k <= mouth; k++)
        places[k].z = oro_min(places[k].z, k ? places[k - 1].z : course[0].z);
    for (int64_t i = 1; i <= last; i++)
        course[i].z = places[i < last ? starts[i] - 1 : mouth].z;
}

static double course_length(const router *r)
{
    double length = 0;
    for (int64_t i = 1; i < r->course.count; i++)
        length += plan_distance(r->course.items[i - 1], r->course.items[i]);
    return length;
}

/* Blacklists every step that comes near the course, and so its stops and its mouth too. */
static void keep_others_away(router *r)
{
    const river *o = r->options;
    const double clearance = oro_max(o->clearance, oro_max(o->width, o->source_width));
    for (const oro_point *p = r->course.items; p < &ARRAY_LAST(&r->course); p++) {
        const uint64_t mark = oro_scratch_mark(r->node);
        const bucket_hits near =
            buckets_find(r->node, &r->step_index, box_around(p[0], p[1], clearance));
        for (int64_t i = 0; i < near.count; i++) {
            const step s = r->net.steps.items[near.items[i]];
            bool *is_blocked = &r->is_blocked[near.items[i]];
            *is_blocked =
                *is_blocked || segments_distance(p[0], p[1], r->net.stops.items[s.stops[0]],
                                                 r->net.stops.items[s.stops[1]]) <= clearance;
        }
        oro_scratch_rewind(r->node, mark);
    }
}

static void try_source(router *r, int32_t source, routing *result)
{
    const int32_t outlet = find_outlet(r, source);
    if (outlet < 0)
        return;
    trace_back(r, outlet);
    if (course_length(r) < result->min_length)
        return;
    const uint64_t mark = oro_scratch_mark(r->node);
    stop_at_the_shore(r);
    oro_scratch_rewind(r->node, mark);
    if (course_length(r) < result->min_length)
        return;

    for (int64_t i = 0; i < r->course.count; i++)
        paths_add(&result->lines, r->course.items[i], 0);
    paths_end(&result->lines, ORO_PATH_DOWNHILL);
    keep_others_away(r);
}

/* Dry stops, the highest first, but shuffled enough that one summit does not take every river.
 * Heights count from the lowest outlet, so that a new peak or pit changes no other stop's rank. */
static heap rank_sources(const router *r, routing *result)
{
    const oro_point *stops = r->net.stops.items;
    double low = INFINITY, base = INFINITY, high = -INFINITY;
    for (int64_t s = 0; s < r->net.stops.count; s++) {
        low = oro_min(low, stops[s].z);
        high = oro_max(high, stops[s].z);
        base = r->net.is_outlet.items[s] ? oro_min(base, stops[s].z) : base;
    }
    result->has_land = high > r->options->sea_level || !r->net.stops.count;
    result->has_sea = low <= r->options->sea_level;
    base = oro_max(oro_min(base, high), r->options->sea_level);

    heap sources = {0};
    for (int64_t s = 0; s < r->net.stops.count; s++) {
        const double luck = oro_unit(lot_of(r, r->node->seed, (int32_t)s));
        if (!r->net.is_outlet.items[s])
            heap_push(r->node, &sources, -(stops[s].z - base + LEAST_RISE) * (1 + luck / 2), s);
    }
    return sources;
}

void route_over_cells(const river *options, oro_node *node, routing *result)
{
    router r = {.options = options, .node = node, .net = network_of_cells(options, node)};
    const int64_t step_count = r.net.steps.count;
    box *boxes = oro_scratch(node, step_count + 1, sizeof *boxes);
    double mean_step = 0;
    for (int64_t i = 0; i < step_count; i++) {
        const oro_point a = r.net.stops.items[r.net.steps.items[i].stops[0]];
        const oro_point b = r.net.stops.items[r.net.steps.items[i].stops[1]];
        boxes[i] = box_around(a, b, 0);
        mean_step += plan_distance(a, b) / (double)step_count;
    }
    r.step_index = buckets_build(node, boxes, step_count);
    r.is_blocked = oro_alloc(node, step_count, sizeof *r.is_blocked);
    r.visits = oro_alloc(node, r.net.stops.count, sizeof *r.visits);
    result->min_length = oro_given(options->min_length) ? options->min_length : 2 * mean_step;

    heap sources = rank_sources(&r, result);
    while (sources.count && result->lines.flags.count < options->count) {
        const int32_t source = (int32_t)heap_pop(&sources).item;
        oro_progress(node, (double)result->lines.flags.count / options->count);
        /* A stop that a search has left is on a river, boxed in, or on a way that was too short. */
        if (!r.visits[source].left_by)
            try_source(&r, source, result);
    }

    heap_release(node, &sources);
    heap_release(node, &r.frontier);
    oro_release(node, r.course.items);
    oro_release(node, r.visits);
    oro_release(node, r.is_blocked);
    buckets_release(node, &r.step_index);
    network_release(node, &r.net);
}

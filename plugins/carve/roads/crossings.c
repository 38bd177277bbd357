/* Reads what the input says of its roads, and gives them a common point wherever they cross. */
#include "network.h"

#include <orograph/kit/field.h>
#include <orograph/kit/stop.h>
#include <stdlib.h>

/* A crossing so many meters from a point of either road is at that point. */
#define SNAP 0.01

enum { MOST_CROSSINGS = 1000000 /* that are at no point of the input */ };

static const oro_field *field_named(const oro_paths *paths, const char *name)
{
    return number_field(paths->fields, paths->field_count, name);
}

road_fields road_fields_of(const oro_paths *paths)
{
    return (road_fields){field_named(paths, BRIDGE_FIELD), field_named(paths, TUNNEL_FIELD),
                         field_named(paths, LAYER_FIELD), field_named(paths, BANKING_FIELD)};
}

/* What either end of a segment has holds for all of it. */
static double tag_at(const oro_field *field, double source)
{
    const int64_t point = (int64_t)source;
    const double own = field_or(field, point, 0);
    return own == 0 && source > (double)point ? field_or(field, point + 1, 0) : own;
}

road_station station_from(const road_fields *fields, double source)
{
    const int8_t layer = (int8_t)oro_clamp(tag_at(fields->layer, source), INT8_MIN, INT8_MAX);
    const bool is_bridge = tag_at(fields->bridge, source) >= 0.5;
    const bool is_tunnel = !is_bridge && tag_at(fields->tunnel, source) >= 0.5;
    return (road_station){.source = source,
                          .layer = layer,
                          .is_bridge = is_bridge || (layer > 0 && !is_tunnel),
                          .is_tunnel = is_tunnel || (layer < 0 && !is_bridge)};
}

void check_crowd(const network *n, int64_t count, oro_point at)
{
    if (count > MOST_ROADS_AT_A_PLACE)
        oro_fail(n->node,
                 "over %d roads lie on one another at %g %g; leave out those that repeat others",
                 MOST_ROADS_AT_A_PLACE, at.x, at.y);
}

/* A new point, in the segment that starts at point `segment`. */
typedef struct {
    int64_t segment;
    double share, x, y;
} cut;

typedef struct {
    const network *network;
    const oro_paths *paths;
    const double *sources; /* by point */
    ARRAY(cut) cuts;
} cutter;

static bool is_near_an_end(const oro_point *segment, oro_point at)
{
    return plan_distance_squared(segment[0], at) <= SNAP * SNAP ||
           plan_distance_squared(segment[1], at) <= SNAP * SNAP;
}

static void add_cut(cutter *c, int64_t segment, oro_point at)
{
    const oro_point *ends = c->paths->points + segment;
    if (!is_near_an_end(ends, at))
        ARRAY_PUSH(c->network->node, &c->cuts,
                   (cut){segment, segment_nearest(ends[0], ends[1], at), at.x, at.y});
}

static int32_t storey_at(const cutter *c, double source)
{
    return storey_of(station_from(&c->network->fields, source));
}

/* Cuts segment `a` where an end of `b` lies on it. */
static bool cut_where_touched(cutter *c, int64_t a, int64_t b)
{
    const oro_point *points = c->paths->points;
    bool touches = false;
    for (int64_t i = b; i <= b + 1; i++)
        if (segment_distance_squared(points[a], points[a + 1], points[i]) <= SNAP * SNAP) {
            touches = true;
            if (storey_at(c, c->sources[a] + 0.5) == storey_at(c, c->sources[i]))
                add_cut(c, a, points[i]);
        }
    return touches;
}

static void cut_pair(cutter *c, int64_t a, int64_t b)
{
    const oro_point *p = c->paths->points + a, *q = c->paths->points + b;
    const bool touch_a = cut_where_touched(c, a, b), touch_b = cut_where_touched(c, b, a);
    if (touch_a || touch_b || !segments_cross(p[0], p[1], q[0], q[1]))
        return;
    const double before = side_of(q[0], q[1], p[0]), after = side_of(q[0], q[1], p[1]);
    const oro_point at = segment_point(p[0], p[1], before / (before - after));
    add_cut(c, a, at);
    add_cut(c, b, at);
}

/* Cuts the segment that starts at point `own`, and those before it that it meets. */
static void cut_earlier(cutter *c, const int64_t *segments, bucket_hits hits, int64_t own)
{
    const oro_point *points = c->paths->points;
    int64_t sharing[2] = {1, 1}; /* its start, and its end */
    for (int64_t h = 0; h < hits.count && segments[hits.items[h]] + 1 < own; h++) {
        const int64_t other = segments[hits.items[h]];
        cut_pair(c, other, own);
        for (int32_t end = 0; end < 2; end++)
            sharing[end] += same_place(points[other + end], points[own + end]);
    }
    for (int32_t end = 0; end < 2; end++)
        check_crowd(c->network, sharing[end], points[own + end]);
    if (c->cuts.count > 2 * MOST_CROSSINGS)
        oro_fail(c->network->node, "the roads cross over %d times between their points; give fewer",
                 MOST_CROSSINGS);
}

static void find_cuts(cutter *c)
{
    oro_node *node = c->network->node;
    const oro_paths *paths = c->paths;
    box *boxes = oro_alloc(node, point_count(paths), sizeof *boxes);
    int64_t *segments = oro_alloc(node, point_count(paths), sizeof *segments), count = 0;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i + 1 < paths->starts[p + 1]; i++)
            if (!same_place(paths->points[i], paths->points[i + 1])) {
                boxes[count] = box_around(paths->points[i], paths->points[i + 1], SNAP);
                segments[count++] = i;
            }
    const buckets index = buckets_build(node, boxes, count);
    for (int64_t k = 0; k < count; k++) {
        const uint64_t mark = oro_scratch_mark(node);
        cut_earlier(c, segments, buckets_find(node, &index, boxes[k]), segments[k]);
        oro_scratch_rewind(node, mark);
        heed_stop_at(node, k);
    }
    buckets_release(node, &index);
    oro_release(node, boxes);
    oro_release(node, segments);
}

static int compare_cuts(const void *first, const void *second)
{
    const cut *a = first, *b = second;
    const double differences[] = {(double)(a->segment - b->segment), a->share - b->share,
                                  a->x - b->x, a->y - b->y};
    for (size_t k = 0; k < ORO_COUNT(differences); k++)
        if (differences[k] != 0)
            return differences[k] < 0 ? -1 : 1;
    return 0;
}

oro_paths cut_at_crossings(const network *n, const oro_paths *paths, double **sources)
{
    oro_node *node = n->node;
    cutter c = {.network = n, .paths = paths, .sources = *sources};
    find_cuts(&c);
    qsort(ARRAY_RESERVE(node, &c.cuts, 1), (size_t)c.cuts.count, sizeof(cut), compare_cuts);

    paths_builder lines = {.node = node};
    *sources = oro_alloc(node, point_count(paths) + c.cuts.count, sizeof **sources);
    const cut *next = c.cuts.items, *end = next + c.cuts.count;
    for (int64_t p = 0; p < paths->count; p++) {
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            (*sources)[lines.points.count] = c.sources[i];
            paths_add(&lines, paths->points[i], paths->widths[i]);
            for (; next < end && next->segment == i; next++) {
                const double z = oro_mix(paths->points[i].z, paths->points[i + 1].z, next->share);
                (*sources)[lines.points.count] = c.sources[i] + next->share;
                paths_add(&lines, (oro_point){next->x, next->y, z},
                          oro_mix(paths->widths[i], paths->widths[i + 1], next->share));
            }
        }
        paths_end(&lines, paths->flags[p]);
    }
    oro_release(node, c.sources);
    oro_release(node, c.cuts.items);
    return finished_paths(&lines);
}

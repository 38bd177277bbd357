/* Cuts the paths into stations about a sample apart, and joins those into straight pieces. */
#include "carve.h"

#include "common/course.h"
#include <orograph/kit/paths.h>

enum { MOST_MERGED = 12 /* segments in a piece */ };

/* The stations at which a path has points of its own. */
typedef ARRAY(int32_t) corner_list;

static double width_at(const carve *c, const oro_paths *paths, int64_t i)
{
    return oro_given(c->width) ? c->width : oro_clamp(paths->widths[i], 0, 1e12);
}

static void add_stations(const carve *c, const oro_paths *paths, int64_t path,
                         paths_builder *stations, corner_list *corners)
{
    oro_node *node = stations->node;
    int64_t from = paths->starts[path];
    paths_add(stations, paths->points[from], width_at(c, paths, from));
    corners->count = 0;
    ARRAY_PUSH(node, corners, (int32_t)stations->points.count - 1);
    for (int64_t to = from + 1; to < paths->starts[path + 1]; to++) {
        const oro_point a = paths->points[from], b = paths->points[to];
        if (plan_distance(a, b) == 0)
            continue;
        const int64_t parts = parts_of(plan_distance(a, b), node->grid.spacing);
        for (int64_t k = 1; k <= parts; k++) {
            const double t = (double)k / (double)parts;
            paths_add(stations, k < parts ? segment_point(a, b, t) : b,
                      oro_mix(width_at(c, paths, from), width_at(c, paths, to), t));
        }
        ARRAY_PUSH(node, corners, (int32_t)stations->points.count - 1);
        from = to;
    }
    paths_end(stations, paths->flags[path]);
}

/* Whether one piece with evenly spaced stations can stand for `count` segments. */
static bool is_straight(const carve *c, const paths_builder *stations, const int32_t *corners,
                        int64_t count)
{
    const oro_point *points = stations->points.items;
    const double *widths = stations->widths.items;
    const int32_t first = corners[0], last = corners[count];
    for (int64_t k = 1; k < count; k++) {
        const double t = (double)(corners[k] - first) / (last - first);
        const double astray =
            plan_distance(points[corners[k]], segment_point(points[first], points[last], t));
        if (astray + fabs(widths[corners[k]] - oro_mix(widths[first], widths[last], t)) / 2 >
            c->slack)
            return false;
    }
    return plan_distance(points[first], points[last]) > 0;
}

static piece piece_between(const paths_builder *stations, int32_t first, int32_t last)
{
    const oro_point a = stations->points.items[first], b = stations->points.items[last];
    const oro_point way = plan_heading(a, b);
    const double *widths = stations->widths.items;
    return (piece){.x = a.x,
                   .y = a.y,
                   .east = way.x,
                   .south = way.y,
                   .length = plan_distance(a, b),
                   .end_x = b.x,
                   .end_y = b.y,
                   .half_width = widths[first] / 2,
                   .widening = (widths[last] - widths[first]) / 2,
                   .first = first,
                   .parts = last - first};
}

/* A smooth curve has a point every sample or so, and slivers that thin are slow to carve. */
static void add_pieces(carve *c, const paths_builder *stations, const corner_list *corners,
                       bool holds_water)
{
    for (int64_t k = 0, count; k + 1 < corners->count; k += count) {
        for (count = 1; count < MOST_MERGED && k + count + 1 < corners->count; count++)
            if (!is_straight(c, stations, corners->items + k, count + 1))
                break;
        piece p = piece_between(stations, corners->items[k], corners->items[k + count]);
        p.behind = k ? 0 : -INFINITY;
        p.water_depth = holds_water ? (float)(c->depth * c->fill) : 0;
        if (k) {
            ARRAY_LAST(&c->pieces).next_east = p.east;
            ARRAY_LAST(&c->pieces).next_south = p.south;
        }
        ARRAY_PUSH(stations->node, &c->pieces, p);
    }
}

static double widest_bank(const carve *c, const piece *p)
{
    double widest = c->banks ? 0 : c->bank;
    for (int32_t i = p->first; c->banks && i <= p->first + p->parts; i++)
        widest = oro_max(widest, c->banks[i]);
    return widest;
}

void index_pieces(carve *c, oro_node *node)
{

    box *boxes = oro_alloc(node, c->pieces.count, sizeof *boxes);
    for (int64_t i = 0; i < c->pieces.count; i++) {
        c->pieces.items[i].bank = widest_bank(c, &c->pieces.items[i]);
        if (c->mode == MODE_GRADE && c->banks)
            c->road_reach = oro_max(c->road_reach, c->pieces.items[i].bank);
    }
    for (int64_t i = 0; i < c->pieces.count; i++) {
        piece covered =
            c->road_reach > 0 ? with_round_ends(c->pieces.items[i]) : c->pieces.items[i];
        covered.bank = oro_max(covered.bank, c->road_reach);
        const piece *p = &covered;
        const double reach = piece_reach(p, node->grid.spacing);
        oro_point corners[4];
        piece_corners(p, reach, corners);
        boxes[i] = box_overlap(
            box_union(box_around(corners[0], corners[2], 0), box_around(corners[1], corners[3], 0)),
            box_around((oro_point){p->x, p->y, 0}, (oro_point){p->end_x, p->end_y, 0}, reach));
        boxes[i] = box_grown(boxes[i], node->grid.spacing / 16);
    }
    c->piece_index = buckets_build(node, boxes, c->pieces.count);
}

oro_point *lay_stations(carve *c, oro_node *node, const oro_paths *paths)
{
    check_point_limit(node, paths, node->grid.spacing, "shorten them, or carve a coarser grid");
    paths_builder stations = {.node = node};
    corner_list corners = {0};
    c->pieces.count = c->is_corner.count = 0;
    ARRAY(int64_t) sources = {0};
    for (int64_t p = 0; p < paths->count; p++) {
        add_stations(c, paths, p, &stations, &corners);
        add_pieces(c, &stations, &corners, has_channel(c, paths, p));
        while (c->is_corner.count < stations.points.count)
            ARRAY_PUSH(node, &c->is_corner, false);
        for (int64_t k = 0; k < corners.count && corners.count > 1; k++)
            c->is_corner.items[corners.items[k]] = true;
        if (corners.count > 1)
            ARRAY_PUSH(node, &sources, p);
    }
    oro_release(node, corners.items);
    c->sources = sources.items;
    c->stations = paths_finish(&stations);
    c->beds = oro_resize(node, c->beds, stations.points.count + 1, sizeof *c->beds);
    return stations.points.items;
}

void pack_beds(carve *c)
{
    for (int64_t i = 0; i < point_count(c->stations); i++)
        c->beds[i] = (float)c->stations->points[i].z;
}

/* A bank must meet ground that itself climbs away from it, so it gets this many times the room that
 * it would need on a plain. */
enum { ROOM_TO_MEET_GROUND = 3 };

void size_banks(carve *c, oro_node *node)
{
    const oro_paths *paths = c->stations;
    for (int64_t i = 0; i < point_count(paths); i++) {
        const double needed = ROOM_TO_MEET_GROUND * oro_max(c->banks[i], 0) / c->slope;
        const double least = oro_max(paths->widths[i], 2 * node->grid.spacing);
        c->banks[i] = (float)(c->bank < INFINITY ? c->bank : oro_min(least + needed, 1e12));
    }
    /* Their reach changes slowly along the line, or their ends would be ragged. */
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t step = 1, i = paths->starts[p]; step >= -1; step -= 2)
            for (; i + step >= paths->starts[p] && i + step < paths->starts[p + 1]; i += step) {
                const double change = plan_distance(paths->points[i], paths->points[i + step]) / 2;
                c->banks[i + step] = oro_maxf(c->banks[i + step], c->banks[i] - (float)change);
            }
}

/* Cuts the paths into stations about a step apart, and joins those into straight pieces. */
#include "carve.h"

#include <orograph/kit/noise.h>

enum { MOST_MERGED = 16 /* segments in a piece */, SEED_NARROWS = 200 };

/* At full roughness: the most that bars take of a river's width; and how many widths apart they
 * lie. */
#define MOST_NARROWING 0.7
#define WIDTHS_A_NARROW 4

/* The stations at which a stretch has points of its own. */
typedef ARRAY(int32_t) corner_list;

oro_paths finished_paths(paths_builder *lines)
{
    oro_paths *made = paths_finish(lines);
    const oro_paths paths = *made;
    oro_release(lines->node, made);
    return paths;
}

void release_paths(oro_node *node, const oro_paths *paths)
{
    oro_release(node, paths->starts);
    oro_release(node, paths->points);
    oro_release(node, paths->widths);
    oro_release(node, paths->flags);
}

typedef struct {
    earthworks *works;
    const oro_paths *paths;
    const double *sources;
    paths_builder stations;
    ARRAY(bool) is_corner;
    ARRAY(road_station) roads;
} stationer;

/* The station that lies `t` of the way to point `to`, from the point before that. */
static void add_station(stationer *s, int64_t to, double t)
{
    const carve *c = s->works->carve;
    const int64_t from = t < 1 ? to - 1 : to;
    paths_add(&s->stations, segment_point(s->paths->points[from], s->paths->points[to], t),
              oro_mix(width_at(c, s->paths, from), width_at(c, s->paths, to), t));
    ARRAY_PUSH(s->stations.node, &s->is_corner, t == 1);
    if (s->sources)
        ARRAY_PUSH(
            s->stations.node, &s->roads,
            (road_station){.source = s->sources[from] + t * (s->sources[to] - s->sources[from])});
}

oro_point *lay_stations(earthworks *e, oro_node *node, const oro_paths *paths,
                        const double *sources)
{
    stationer s = {.works = e, .paths = paths, .sources = sources, .stations = {.node = node}};
    /* Endless lines are planned for each level. */
    const double step = oro_max(e->step, e->carve->side > 0 ? node->grid.spacing : 0);
    for (int64_t p = 0; p < paths->count; p++) {
        add_station(&s, paths->starts[p], 1);
        for (int64_t to = paths->starts[p] + 1; to < paths->starts[p + 1]; to++) {
            const double length = plan_distance(paths->points[to - 1], paths->points[to]);
            const int64_t parts = length > 0 ? parts_of(length, step) : 0;
            for (int64_t k = 1; k <= parts; k++)
                add_station(&s, to, (double)k / (double)parts);
        }
        paths_end(&s.stations, paths->flags[p]);
        s.is_corner.count = s.stations.points.count;
        s.roads.count = sources ? s.stations.points.count : 0;
    }
    e->stations = finished_paths(&s.stations);
    e->is_corner = s.is_corner.items;
    e->roads = s.roads.items;
    return s.stations.points.items;
}

/* Whether one piece with evenly spaced stations can stand for `count` segments. */
static bool is_straight(const earthworks *e, const int32_t *corners, int64_t count)
{
    const oro_point *points = e->stations.points;
    const double *widths = e->stations.widths;
    const int32_t first = corners[0], last = corners[count];
    for (int64_t k = 1; k < count; k++) {
        const double t = (double)(corners[k] - first) / (last - first);
        const double astray =
            plan_distance(points[corners[k]], segment_point(points[first], points[last], t));
        if (astray + fabs(widths[corners[k]] - oro_mix(widths[first], widths[last], t)) / 2 >
            e->carve->slack)
            return false;
    }
    return plan_distance(points[first], points[last]) > 0;
}

static piece piece_between(const oro_paths *stations, int32_t first, int32_t last)
{
    const oro_point a = stations->points[first], b = stations->points[last];
    const oro_point way = plan_heading(a, b);
    const double *widths = stations->widths;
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

/* Only ever less than the station's, so the water still reaches under its banks. It mixes the waves
 * of two powers of two, since one whose length followed the width would race far from the origin.
 */
static double natural_half_width(const earthworks *e, const oro_node *node, int32_t station)
{
    const oro_point at = e->stations.points[station];
    const double width = e->stations.widths[station];
    int power = 0;
    const double past = 2 * frexp(WIDTHS_A_NARROW * oro_max(width, 1), &power) - 1;
    double waves[2];
    for (int k = 0; k < 2; k++)
        waves[k] = noise_at(oro_hash2(node->seed, SEED_NARROWS, power + k),
                            ldexp(at.x, 1 - power - k), ldexp(at.y, 1 - power - k));
    const double bar = oro_smoothstep(-0.2, 0.6, oro_mix(waves[0], waves[1], past));
    return width / 2 - bar * e->carve->roughness * oro_min(MOST_NARROWING * width / 2, WIDEST_BAR);
}

static void size_bed(const earthworks *e, const oro_node *node, piece *p)
{
    const carve *c = e->carve;
    const double *widths = e->stations.widths + p->first;
    p->depth = (float)depth_of(c, widths[0]);
    p->deepening = (float)depth_of(c, widths[p->parts]) - p->depth;
    if (!is_river(&e->stations, p->path))
        return;
    p->fill = (float)c->fill;
    p->plain = plain_of(c, oro_max(widths[0], widths[p->parts]));
    if (!has_bars(c))
        return;
    p->half_width = natural_half_width(e, node, p->first);
    p->widening = natural_half_width(e, node, p->first + p->parts) - p->half_width;
}

/* A smooth curve has a point every sample or so, and slivers that thin are slow to carve. After
 * an anchor comes a piece of one segment, so that the piece before it depends on no more. */
static void add_pieces(earthworks *e, oro_node *node, int64_t path, const corner_list *corners)
{
    const carve *c = e->carve;
    for (int64_t k = 0, count; k + 1 < corners->count; k += count) {
        for (count = 1; count < MOST_MERGED && k + count + 1 < corners->count; count++)
            if (is_anchored(e, corners->items[k]) || is_anchored(e, corners->items[k + count]) ||
                !is_straight(e, corners->items + k, count + 1))
                break;
        piece p = piece_between(&e->stations, corners->items[k], corners->items[k + count]);
        p.path = (int32_t)path;
        if (c->mode == MODE_CUT)
            size_bed(e, node, &p);
        /* The pieces of a road overlap, and are blended. */
        p.behind = k && c->mode == MODE_CUT ? 0 : -INFINITY;
        if (p.behind == 0) {
            ARRAY_LAST(&e->pieces).next_east = p.east;
            ARRAY_LAST(&e->pieces).next_south = p.south;
        }
        if (p.length > 0)
            ARRAY_PUSH(node, &e->pieces, p);
    }
}

void lay_pieces(earthworks *e, oro_node *node, bool only_on_ground)
{
    corner_list corners = {0};
    e->pieces.count = 0;
    for (int64_t p = 0; p < e->stations.count; p++)
        for (int64_t i = e->stations.starts[p], end = e->stations.starts[p + 1]; i < end; i++) {
            if (only_on_ground && leaves_ground(&e->roads[i]))
                continue;
            const bool is_last =
                i + 1 == end || (only_on_ground && leaves_ground(&e->roads[i + 1]));
            if (e->is_corner[i] || is_last || !corners.count)
                ARRAY_PUSH(node, &corners, (int32_t)i);
            if (is_last) {
                add_pieces(e, node, p, &corners);
                corners.count = 0;
            }
        }
    oro_release(node, corners.items);
}

static double widest_bank(const earthworks *e, const piece *p)
{
    double widest = e->banks ? 0 : e->carve->bank;
    for (int32_t i = p->first; e->banks && i <= p->first + p->parts; i++)
        widest = oro_max(widest, e->banks[i]);
    return oro_max(widest, e->carve->shoulder + e->carve->slack);
}

void index_pieces(earthworks *e, oro_node *node)
{
    box *boxes = oro_alloc(node, e->pieces.count, sizeof *boxes);
    for (int64_t i = 0; i < e->pieces.count; i++) {
        e->pieces.items[i].bank = widest_bank(e, &e->pieces.items[i]);
        const piece whole = without_bars(e, e->pieces.items[i]);
        boxes[i] = piece_box(&whole, e->carve->spacing);
    }
    e->piece_index = buckets_build(node, boxes, e->pieces.count);
}

void pack_beds(earthworks *e, oro_node *node)
{
    if (!e->beds)
        e->beds = oro_alloc(node, point_count(&e->stations), sizeof *e->beds);
    for (int64_t i = 0; i < point_count(&e->stations); i++)
        e->beds[i] = (float)e->stations.points[i].z;
    for (int64_t k = 0; k < e->pieces.count; k++) {
        piece *p = &e->pieces.items[k];
        p->lowest = e->beds[p->first];
        for (int32_t i = 1; i <= p->parts; i++)
            p->lowest = oro_minf(p->lowest, e->beds[p->first + i]);
    }
}

void size_banks(earthworks *e, double taper)
{
    const carve *c = e->carve;
    const oro_paths *paths = &e->stations;
    for (int64_t i = 0; i < point_count(paths); i++) {
        const double needed = ROOM_TO_MEET_GROUND * oro_max(e->banks[i], 0) / c->slope;
        const double least = oro_max(paths->widths[i], 2 * e->step) + c->shoulder;
        e->banks[i] =
            (float)(c->bank < INFINITY ? c->bank : oro_min(least + needed, c->widest_bank));
    }
    for (int64_t p = 0; p < paths->count && taper < INFINITY; p++)
        for (int64_t step = 1, i = paths->starts[p]; step >= -1; step -= 2)
            for (; i + step >= paths->starts[p] && i + step < paths->starts[p + 1]; i += step) {
                const double change =
                    taper * plan_distance(paths->points[i], paths->points[i + step]);
                e->banks[i + step] = oro_maxf(e->banks[i + step], e->banks[i] - (float)change);
            }
}

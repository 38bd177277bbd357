/* Works out how high the bed lies, at stations about a sample apart. */
#include "carve.h"

#include "rivers/course.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

/* The ground is probed on the line and at both edges of the water. */
enum { ON_LINE, ON_LEFT, ON_RIGHT, PROBES };
enum { MOST_MERGED = 12 /* segments in a piece */, PROBES_AT_ONCE = 1 << 15 };

typedef struct {
    carve *carve;
    oro_point *stations;
    oro_point *probes[PROBES]; /* by station; one after another in memory */
} survey;

static double width_at(const carve *c, const oro_paths *paths, int64_t i)
{
    return oro_given(c->width) ? c->width : oro_clamp(paths->widths[i], 0, 1e12);
}

/* The stations at which a path has points of its own. */
typedef ARRAY(int32_t) corner_list;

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
static void add_pieces(carve *c, const paths_builder *stations, const corner_list *corners)
{
    for (int64_t k = 0, count; k + 1 < corners->count; k += count) {
        for (count = 1; count < MOST_MERGED && k + count + 1 < corners->count; count++)
            if (!is_straight(c, stations, corners->items + k, count + 1))
                break;
        piece p = piece_between(stations, corners->items[k], corners->items[k + count]);
        p.behind = k ? 0 : -INFINITY;
        if (k) {
            ARRAY_LAST(&c->pieces).next_east = p.east;
            ARRAY_LAST(&c->pieces).next_south = p.south;
        }
        ARRAY_PUSH(stations->node, &c->pieces, p);
    }
}

static void index_pieces(carve *c, oro_node *node)
{
    box *boxes = oro_alloc(node, c->pieces.count, sizeof *boxes);
    for (int64_t i = 0; i < c->pieces.count; i++) {
        const piece *p = &c->pieces.items[i];
        const double reach = piece_reach(c, p, node->grid.spacing);
        oro_point corners[4];
        piece_corners(p, reach, corners);
        boxes[i] = box_overlap(
            box_union(box_around(corners[0], corners[2], 0), box_around(corners[1], corners[3], 0)),
            box_around((oro_point){p->x, p->y, 0}, (oro_point){p->end_x, p->end_y, 0}, reach));
        boxes[i] = box_grown(boxes[i], node->grid.spacing / 16);
    }
    c->piece_index = buckets_build(node, boxes, c->pieces.count);
}

static void pack_beds(const survey *s)
{
    for (int64_t i = 0; i < point_count(s->carve->stations); i++)
        s->carve->beds[i] = (float)s->stations[i].z;
}

/* Takes the mean of the highest profile below the ground and the lowest above it that keep to the
 * grade. That keeps to it too, cuts as deep as it fills, and leaves gentle ground alone. */
static void grade_road(oro_node *node, oro_point *road, int64_t count, double grade)
{
    double *below = oro_alloc(node, 2 * count, sizeof *below), *above = below + count;
    for (int64_t i = 0; i < count; i++)
        below[i] = above[i] = road[i].z;
    for (int64_t step = 1, i = 0; step >= -1; step -= 2)
        for (; i + step >= 0 && i + step < count; i += step) {
            const double rise = grade * plan_distance(road[i], road[i + step]);
            below[i + step] = oro_min(below[i + step], below[i] + rise);
            above[i + step] = oro_max(above[i + step], above[i] - rise);
        }
    for (int64_t i = 0; i < count; i++)
        road[i].z = (below[i] + above[i]) / 2;
    oro_release(node, below);
}

/* A source has its first probe behind it, where the water must be held as well. */
static void place_probes(const survey *s, double spacing)
{
    const oro_paths *paths = s->carve->stations;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const bool is_first = i == paths->starts[p], is_last = i + 1 == paths->starts[p + 1];
            const oro_point at = s->stations[i];
            const oro_point way =
                plan_tangent(s->stations[i - !is_first], at, s->stations[i + !is_last]);
            const double reach = water_reach(s->carve, i, spacing);
            s->probes[ON_LINE][i] = plan_step(at, way, is_first ? -reach : 0);
            s->probes[ON_LEFT][i] = plan_step(at, plan_right(way), -reach);
            s->probes[ON_RIGHT][i] = plan_step(at, plan_right(way), reach);
        }
}

static void note_lakes(const survey *s, oro_node *node, const bool *is_in_lake)
{
    carve *c = s->carve;
    const int64_t count = point_count(c->stations);
    c->lake_levels = oro_alloc(node, count, sizeof *c->lake_levels);
    c->is_in_lake = oro_alloc(node, count, sizeof *c->is_in_lake);
    for (int64_t i = 0; i < count; i++) {
        const bool *wet = is_in_lake + PROBES * i;
        c->is_in_lake[i] = wet[ON_LINE] && wet[ON_LEFT] && wet[ON_RIGHT];
        c->lake_levels[i] = wet[ON_LINE] ? s->probes[ON_LINE][i].z : NAN;
    }
}

/* A station's probes go together, so that the ground along a river is computed once. */
static void probe_stations(const survey *s, oro_node *node)
{
    const int64_t count = PROBES * point_count(s->carve->stations);
    bool *is_in_lake = oro_scratch(node, count + 1, sizeof *is_in_lake);
    oro_point *together = oro_scratch(node, PROBES_AT_ONCE, sizeof *together);
    for (int64_t first = 0; first < count; first += PROBES_AT_ONCE) {
        const int64_t end = oro_clampi(first + PROBES_AT_ONCE, 0, count);
        for (int64_t i = first; i < end; i++)
            together[i - first] = s->probes[i % PROBES][i / PROBES];
        probe_ground(node, together, end - first, is_in_lake + first);
        for (int64_t i = first; i < end; i++)
            s->probes[i % PROBES][i / PROBES].z = together[i - first].z;
    }
    if (node->in[CARVE_LAKES]->type)
        note_lakes(s, node, is_in_lake);
}

/* Sinks each river until its water stands no higher than its banks. */
static void sink_below_banks(const survey *s, oro_node *node)
{
    const carve *c = s->carve;
    const double water_depth = c->depth * c->fill;
    for (int64_t p = 0; p < c->stations->count; p++)
        for (int64_t i = c->stations->starts[p];
             is_river(c->stations, p) && i < c->stations->starts[p + 1]; i++) {
            const double floor =
                s->probes[ON_LINE][i].z - (i == c->stations->starts[p] ? water_depth : 0);
            const double banks = oro_min(s->probes[ON_LEFT][i].z, s->probes[ON_RIGHT][i].z);
            s->stations[i].z = oro_min(s->stations[i].z, oro_min(floor, banks - water_depth));
        }
    run_downhill(node, c->stations, s->stations);
    pack_beds(s);
}

static void lay_river_beds(survey *s, oro_node *node)
{
    const int64_t count = point_count(s->carve->stations);
    oro_point *probes = oro_alloc(node, PROBES * count, sizeof *probes);
    for (int k = 0; k < PROBES; k++)
        s->probes[k] = probes + k * count;
    place_probes(s, node->grid.spacing);
    probe_stations(s, node);
    for (int64_t i = 0; i < count; i++)
        s->stations[i].z -= s->carve->depth;
    sink_below_banks(s, node);

    /* At a junction or a hairpin, one stretch cuts into the banks of another. */
    cut_probes(s->carve, node, s->probes[ON_LEFT], 2 * count);
    sink_below_banks(s, node);
    oro_release(node, probes);
}

void lay_bed(carve *c, oro_node *node, const oro_paths *paths)
{
    check_point_limit(node, paths, node->grid.spacing, "shorten them, or carve a coarser grid");
    paths_builder stations = {.node = node};
    corner_list corners = {0};
    c->slack = oro_min(node->grid.spacing, c->bank) / 16;
    for (int64_t p = 0; p < paths->count; p++) {
        add_stations(c, paths, p, &stations, &corners);
        add_pieces(c, &stations, &corners);
    }
    oro_release(node, corners.items);
    c->stations = paths_finish(&stations);
    c->beds = oro_alloc(node, stations.points.count, sizeof *c->beds);
    index_pieces(c, node);

    survey s = {.carve = c, .stations = stations.points.items};
    if (c->mode == MODE_CUT) {
        lay_river_beds(&s, node);
        return;
    }
    oro_drape(node, CARVE_GROUND, s.stations, stations.points.count);
    for (const int64_t *start = c->stations->starts; *start < stations.points.count; start++)
        grade_road(node, s.stations + start[0], start[1] - start[0], c->max_grade);
    pack_beds(&s);
}

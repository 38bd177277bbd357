/* Works out how high the bed lies, at stations about a sample apart. */
#include "carve.h"

#include "common/paths.h"
#include "common/segment.h"
#include "rivers/course.h"

/* The ground is probed on the line and at both edges of the water. */
enum { ON_LINE, ON_LEFT, ON_RIGHT, PROBES };

typedef struct {
    carve *carve;
    oro_point *stations, *probes;
} survey;

static double width_at(const carve *c, const oro_paths *paths, int64_t i)
{
    return oro_given(c->width) ? c->width : oro_clamp(paths->widths[i], 0, 1e12);
}

static void add_pieces(carve *c, const oro_paths *paths, int64_t path, paths_builder *stations)
{
    oro_node *node = stations->node;
    const int64_t first_piece = c->pieces.count;
    int64_t from = paths->starts[path];
    paths_add(stations, paths->points[from], width_at(c, paths, from));
    for (int64_t to = from + 1; to < paths->starts[path + 1]; to++) {
        const oro_point a = paths->points[from], b = paths->points[to], way = plan_heading(a, b);
        const double length = plan_distance(a, b), width = width_at(c, paths, from);
        if (length == 0)
            continue;
        const piece p = {.x = a.x,
                         .y = a.y,
                         .east = way.x,
                         .south = way.y,
                         .length = length,
                         .end_x = b.x,
                         .end_y = b.y,
                         .behind = c->pieces.count == first_piece ? -INFINITY : 0,
                         .half_width = width / 2,
                         .widening = (width_at(c, paths, to) - width) / 2,
                         .first = (int32_t)stations->points.count - 1,
                         .parts = (int32_t)parts_of(length, node->grid.spacing)};
        for (int32_t k = 1; k <= p.parts; k++) {
            const double t = (double)k / p.parts;
            paths_add(stations, k < p.parts ? segment_point(a, b, t) : b,
                      width + 2 * p.widening * t);
        }
        if (c->pieces.count > first_piece) {
            ARRAY_LAST(&c->pieces).next_east = way.x;
            ARRAY_LAST(&c->pieces).next_south = way.y;
        }
        ARRAY_PUSH(node, &c->pieces, p);
        from = to;
    }
    paths_end(stations, paths->flags[path]);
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
            oro_point *probes = s->probes + PROBES * i;
            probes[ON_LINE] = plan_step(at, way, is_first ? -reach : 0);
            probes[ON_LEFT] = plan_step(at, plan_right(way), -reach);
            probes[ON_RIGHT] = plan_step(at, plan_right(way), reach);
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
        c->lake_levels[i] = wet[ON_LINE] ? s->probes[PROBES * i + ON_LINE].z : NAN;
    }
}

/* Sinks each river until its water stands no higher than its banks. */
static void sink_below_banks(const survey *s, oro_node *node)
{
    const carve *c = s->carve;
    const double water_depth = c->depth * c->fill;
    for (int64_t p = 0; p < c->stations->count; p++)
        for (int64_t i = c->stations->starts[p];
             is_river(c->stations, p) && i < c->stations->starts[p + 1]; i++) {
            const oro_point *probes = s->probes + PROBES * i;
            const double floor =
                probes[ON_LINE].z - (i == c->stations->starts[p] ? water_depth : 0);
            const double banks = oro_min(probes[ON_LEFT].z, probes[ON_RIGHT].z);
            s->stations[i].z = oro_min(s->stations[i].z, oro_min(floor, banks - water_depth));
        }
    run_downhill(node, c->stations, s->stations);
    pack_beds(s);
}

static void lay_river_beds(survey *s, oro_node *node)
{
    const int64_t count = point_count(s->carve->stations);
    s->probes = oro_alloc(node, PROBES * count, sizeof *s->probes);
    place_probes(s, node->grid.spacing);
    bool *is_in_lake = oro_scratch(node, PROBES * count + 1, sizeof *is_in_lake);
    probe_ground(node, s->probes, PROBES * count, is_in_lake);
    if (node->in[CARVE_LAKES]->type)
        note_lakes(s, node, is_in_lake);
    for (int64_t i = 0; i < count; i++)
        s->stations[i].z -= s->carve->depth;
    sink_below_banks(s, node);

    /* At a junction or a hairpin, one stretch cuts into the banks of another. */
    cut_probes(s->carve, node, s->probes, PROBES * count);
    sink_below_banks(s, node);
    oro_release(node, s->probes);
}

void lay_bed(carve *c, oro_node *node, const oro_paths *paths)
{
    check_point_limit(node, paths, node->grid.spacing, "shorten them, or carve a coarser grid");
    paths_builder stations = {.node = node};
    for (int64_t p = 0; p < paths->count; p++)
        add_pieces(c, paths, p, &stations);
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

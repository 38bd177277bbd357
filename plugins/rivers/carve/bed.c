/* Works out how high the bed lies, at stations about a sample apart. */
#include "carve.h"

#include "common/paths.h"
#include "common/segment.h"
#include "rivers/course.h"

/* The ground is probed on the line and at both edges of the water. */
enum { ON_LINE, ON_LEFT, ON_RIGHT, PROBES };
enum { STATIONS_A_SEARCH = 8, STATIONS_A_TASK = 1024 };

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

/* A river runs over a lake's surface and not along its floor, or it would drain the lake. */
static void float_on_lakes(const survey *s, oro_node *node)
{
    carve *c = s->carve;
    const int64_t count = point_count(c->stations);
    oro_point *depths = oro_alloc(node, PROBES * count, sizeof *depths);
    memcpy(depths, s->probes, (size_t)(PROBES * count) * sizeof *depths);
    oro_drape(node, CARVE_LAKES, depths, PROBES * count);
    c->lake_levels = oro_alloc(node, count, sizeof *c->lake_levels);
    c->is_in_lake = oro_alloc(node, count, sizeof *c->is_in_lake);
    for (int64_t i = 0; i < count; i++) {
        c->is_in_lake[i] = true;
        for (int64_t k = PROBES * i; k < PROBES * (i + 1); k++) {
            s->probes[k].z += oro_max(depths[k].z, 0);
            c->is_in_lake[i] &= depths[k].z > 0;
        }
        c->lake_levels[i] = depths[PROBES * i].z > 0 ? s->probes[PROBES * i].z : NAN;
    }
    oro_release(node, depths);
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

/* The top of the water or of the bank at a probe, once the pieces nearby have been cut. */
static float surface_at(const carve *c, bucket_hits near, oro_point probe)
{
    const section shape = section_of(c);
    const box place = box_around(probe, probe, 0);
    float surface = (float)probe.z;
    for (int64_t k = 0; k < near.count; k++) {
        if (!boxes_meet(c->piece_index.boxes[near.items[k]], place))
            continue;
        const bearing b = bearing_of(&c->pieces.items[near.items[k]], c->beds, probe.x, probe.y);
        surface =
            oro_minf(surface, bank_height(shape, b, b.bed + shape.water_depth, (float)probe.z));
    }
    return surface;
}

static void cut_probes(oro_node *node, void *context, int64_t task)
{
    const survey *s = context;
    oro_point *const last = s->probes + PROBES * point_count(s->carve->stations);
    oro_point *probe = s->probes + PROBES * STATIONS_A_TASK * task;
    for (int64_t done = 0; done < STATIONS_A_TASK && probe < last; done += STATIONS_A_SEARCH) {
        const int64_t count = (int64_t)oro_min(PROBES * STATIONS_A_SEARCH, (double)(last - probe));
        box area = box_around(*probe, *probe, 0);
        for (int64_t k = 1; k < count; k++)
            area = box_union(area, box_around(probe[k], probe[k], 0));
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near = buckets_find(node, &s->carve->piece_index, area);
        for (int64_t k = 0; k < count; k++, probe++)
            if (k % PROBES != ON_LINE)
                probe->z = surface_at(s->carve, near, *probe);
        oro_scratch_rewind(node, mark);
    }
}

static void lay_river_beds(survey *s, oro_node *node)
{
    const int64_t count = point_count(s->carve->stations);
    s->probes = oro_alloc(node, PROBES * count, sizeof *s->probes);
    place_probes(s, node->grid.spacing);
    oro_drape(node, CARVE_GROUND, s->probes, PROBES * count);
    if (node->in[CARVE_LAKES]->type)
        float_on_lakes(s, node);
    for (int64_t i = 0; i < count; i++)
        s->stations[i].z -= s->carve->depth;
    sink_below_banks(s, node);

    /* At a junction or a hairpin, one stretch cuts into the banks of another. */
    oro_parallel(node, (count + STATIONS_A_TASK - 1) / STATIONS_A_TASK, cut_probes, s);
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

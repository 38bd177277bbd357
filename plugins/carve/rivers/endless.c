/* Beds for rivers of which only a piece is known. The ground upstream is unknown too, so their z is
 * trusted, and levees hold the water where the ground is lower. */
#include "rivers.h"

#include "common/endless.h"

/* In meters. Further from a junction, a tributary pays no heed to its stem. */
#define LONGEST_APPROACH 384.0

double endless_reach(const carve *c, double widest)
{
    return widest / 2 + oro_max(c->widest_bank, WIDEST_PLAIN) + c->spare + c->side +
           LONGEST_APPROACH;
}

void approach_stems(const carve *c, oro_node *node, const oro_paths *paths, oro_point *points)
{
    const confluences joins = find_confluences(node, paths);
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t last = paths->starts[p + 1] - 1;
        if (joins.ends[p].path < 0 || !is_river(paths, p))
            continue;
        const double stem = width_at(c, paths, joins.ends[p].point), end = points[last].z;
        const double deeper =
            (1 - c->fill) * oro_max(depth_of(c, stem) - depth_of(c, width_at(c, paths, last)), 0);
        const double across = oro_min(stem / 2, LONGEST_APPROACH / 2);
        const double far = oro_min(2 * across + plain_of(c, stem), LONGEST_APPROACH);
        double along = 0;
        for (int64_t i = last; i >= paths->starts[p] && along < far; i--) {
            points[i].z = oro_mix(end, points[i].z, oro_smoothstep(across, 2 * across, along)) -
                          deeper * oro_smoothstep(far, far / 2, along);
            along += plan_distance(points[i], points[i - (i > paths->starts[p])]);
        }
    }
}

/* The z of a river's end is the level of the water there, a lake perhaps, and so may be that of its
 * source. Toward both its water comes up to z, and on flat land it may rise a little to do so. */
static void meet_lakes(const carve *c, oro_node *node, const oro_paths *paths, oro_point *points)
{
    const confluences joins = find_confluences(node, paths);
    for (int64_t end = 0; end < 2 * paths->count; end++) {
        const int64_t p = end / 2, step = end % 2 ? -1 : 1, last = point_at_end(paths, end ^ 1);
        const double level = points[point_at_end(paths, end)].z;
        if (!is_river(paths, p) || (end % 2 && joins.ends[p].path >= 0) || level <= c->sea_level)
            continue;
        const double width = width_at(c, paths, point_at_end(paths, end));
        const double far = end % 2 ? LONGEST_APPROACH : oro_min(4 * width, LONGEST_APPROACH);
        double along = 0;
        for (int64_t i = point_at_end(paths, end); along < far && i != last; i += step) {
            const double dry = (1 - c->fill) * depth_of(c, width_at(c, paths, i));
            points[i].z +=
                oro_clamp(level + dry - points[i].z, 0, dry) * oro_smoothstep(far, far / 4, along);
            along += plan_distance(points[i], points[i + step]);
        }
    }
}

static double bank_for(const carve *c, double width)
{
    /* As if the ground beside it rose by half of its width. */
    return ROOM_TO_MEET_GROUND * (depth_of(c, width) + width / 2) / c->slope;
}

static bool bears_on_area(const earthworks *e, const oro_node *node, const oro_paths *paths,
                          int64_t first, int64_t last)
{
    const carve *c = e->carve;
    double width = 0;
    for (int64_t i = first; i <= last; i++)
        width = oro_max(width, width_at(c, paths, i));
    const double bank =
        c->bank < INFINITY ? c->bank : oro_max(width, 2 * e->step) + bank_for(c, width);
    const double beside = oro_max(oro_min(bank, c->widest_bank), plain_of(c, width));
    return boxes_meet(box_grown(box_of_points(paths, first, last), width / 2 + beside + c->spare),
                      node->area);
}

/* The stretches between anchors that bear on the area, each run with one more point at its ends. */
static oro_paths near_area(const earthworks *e, oro_node *node, const oro_paths *paths)
{
    paths_builder near = {.node = node};
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t start = paths->starts[p], end = paths->starts[p + 1];
        int64_t next = start; /* the first point that has not been taken */
        for (int64_t first = start, last = start + 1; last < end; last++) {
            if (last + 1 < end && !is_anchor(paths->points[last], e->carve->side))
                continue;
            if (bears_on_area(e, node, paths, first, last)) {
                if (next < first - 1) {
                    paths_end(&near, paths->flags[p]);
                    next = first - 1;
                }
                for (; next <= last + 1 && next < end; next++)
                    paths_add(&near, paths->points[next], paths->widths[next]);
            }
            first = last;
        }
        paths_end(&near, paths->flags[p]);
    }
    return finished_paths(&near);
}

static void set_beds(earthworks *e, oro_node *node, oro_point *stations)
{
    const carve *c = e->carve;
    const oro_paths *paths = &e->stations;
    if (has_angle(c))
        e->banks = oro_alloc(node, point_count(paths), sizeof *e->banks);
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const double depth = depth_of(c, paths->widths[i]);
            stations[i].z -= depth;
            if (is_river(paths, p))
                stations[i].z = oro_max(stations[i].z, c->sea_level - water_depth(e, i));
            if (e->banks)
                e->banks[i] = (float)(depth + paths->widths[i] / 2);
        }
    pack_beds(e, node);
    if (e->banks)
        size_banks(e, INFINITY);
}

const earthworks *plan_endless_rivers(const carve *c, oro_node *node, const oro_paths *given)
{
    earthworks *e = oro_alloc(node, 1, sizeof *e);
    *e = (earthworks){
        .carve = c, .level = c->coarse_level, .step = ldexp(c->spacing, c->coarse_level)};
    oro_paths plain = *given;
    plain.field_count = 0;
    const oro_paths *anchored = anchor_paths(node, &plain, c->side);
    approach_stems(c, node, anchored, (oro_point *)anchored->points);
    meet_lakes(c, node, anchored, (oro_point *)anchored->points);
    const oro_paths near = near_area(e, node, anchored);
    release_paths(node, anchored);
    check_point_limit(node, &near, oro_max(e->step, node->grid.spacing), "ask for a smaller area");
    oro_point *stations = lay_stations(e, node, &near, NULL);
    release_paths(node, &near);
    lay_pieces(e, node, false);
    set_beds(e, node, stations);
    index_pieces(e, node);
    raise_levees(e, node);
    return e;
}

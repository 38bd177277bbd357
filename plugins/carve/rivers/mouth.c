/* Gives each river its mouth: at its lower end, and not far out under the sea. */
#include "rivers.h"

#include "common/course.h"
#include <orograph/kit/paths.h>

/* How far a river's channel goes on past the shore, in its own widths. */
enum { WIDTHS_TO_THE_BAR = 3 };

/* How far along a path its last land lies, or a negative number if it is all at sea. */
static double distance_to_shore(const earthworks *e, oro_node *node, const oro_point *points,
                                int64_t count)
{
    ARRAY(oro_point) probes = {0};
    ARRAY(double) alongs = {0};
    double along = 0, shore = -1;
    for (int64_t i = 1; i < count; i++) {
        const double length = plan_distance(points[i - 1], points[i]);
        const int64_t parts = parts_of(length, e->step);
        for (int64_t k = i > 1; k <= parts; k++) {
            const double t = (double)k / (double)parts;
            ARRAY_PUSH(node, &probes, segment_point(points[i - 1], points[i], t));
            ARRAY_PUSH(node, &alongs, along + t * length);
        }
        along += length;
    }
    probe_ground(e, node, probes.items, probes.count, NULL);
    for (int64_t i = 0; i < probes.count; i++)
        shore = probes.items[i].z > e->carve->sea_level ? alongs.items[i] : shore;
    oro_release(node, probes.items);
    oro_release(node, alongs.items);
    return shore;
}

oro_paths end_in_the_sea(const earthworks *e, oro_node *node, const oro_paths *paths)
{
    paths_builder kept = {.node = node};
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t count = paths->starts[p + 1] - paths->starts[p];
        const oro_point *points = paths->points + paths->starts[p];
        const double *widths = paths->widths + paths->starts[p];
        const double shore =
            is_river(paths, p) ? distance_to_shore(e, node, points, count) : INFINITY;
        double along = 0, end = INFINITY;
        paths_add(&kept, points[0], widths[0]);
        for (int64_t i = 1; i < count && shore >= 0 && along < end; i++) {
            const double length = plan_distance(points[i - 1], points[i]);
            if (along + length >= shore && end == INFINITY)
                end = shore + e->step +
                      WIDTHS_TO_THE_BAR *
                          (oro_given(e->carve->width) ? e->carve->width : fabs(widths[i]));
            const double t = along + length > end ? (end - along) / length : 1;
            paths_add(&kept, t < 1 ? segment_point(points[i - 1], points[i], t) : points[i],
                      oro_mix(widths[i - 1], widths[i], t));
            along += length;
        }
        paths_end(&kept, paths->flags[p]);
    }
    return finished_paths(&kept);
}

/* A line that was draped from its low end has that height all the way, far under the ground. */
static bool runs_uphill(double depth, const oro_point ends[2], const oro_point grounds[2])
{
    return grounds[1].z > grounds[0].z + depth && ends[0].z >= grounds[0].z - depth &&
           ends[1].z < grounds[1].z - depth;
}

oro_paths turned_downhill(const earthworks *e, oro_node *node, const oro_paths *paths)
{
    oro_point *grounds = oro_scratch(node, 2 * paths->count + 1, sizeof *grounds);
    for (int64_t end = 0; end < 2 * paths->count; end++)
        grounds[end] = paths->points[point_at_end(paths, end)];
    probe_ground(e, node, grounds, 2 * paths->count, NULL);
    const confluences joins = find_confluences(node, paths);

    paths_builder lines = {.node = node};
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t first = paths->starts[p], last = paths->starts[p + 1] - 1;
        const oro_point ends[] = {paths->points[first], paths->points[last]};
        const double depth = depth_of(e->carve, width_at(e->carve, paths, last));
        const bool is_turned = is_river(paths, p) && joins.ends[p].path < 0 &&
                               runs_uphill(depth, ends, grounds + 2 * p);
        for (int64_t k = 0; k <= last - first; k++) {
            const int64_t i = is_turned ? last - k : first + k;
            paths_add(&lines, paths->points[i], paths->widths[i]);
        }
        paths_end(&lines, paths->flags[p] | (is_turned ? PATH_TURNED_ROUND : 0));
    }
    return finished_paths(&lines);
}

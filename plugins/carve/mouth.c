/* Ends rivers in the sea, so that they do not run on under it. */
#include "carve.h"

#include "common/course.h"
#include <orograph/kit/paths.h>

/* How far a river's channel goes on past the shore, in its own widths. */
enum { WIDTHS_TO_THE_BAR = 3 };

/* How far along a path its last land lies, or a negative number if it is all at sea. */
static double distance_to_shore(const carve *c, oro_node *node, const oro_point *points,
                                int64_t count)
{
    ARRAY(oro_point) probes = {0};
    ARRAY(double) alongs = {0};
    double along = 0, shore = -1;
    for (int64_t i = 1; i < count; i++) {
        const double length = plan_distance(points[i - 1], points[i]);
        const int64_t parts = parts_of(length, node->grid.spacing);
        for (int64_t k = i > 1; k <= parts; k++) {
            const double t = (double)k / (double)parts;
            ARRAY_PUSH(node, &probes, segment_point(points[i - 1], points[i], t));
            ARRAY_PUSH(node, &alongs, along + t * length);
        }
        along += length;
    }
    probe_ground(node, probes.items, probes.count, NULL);
    for (int64_t i = 0; i < probes.count; i++)
        shore = probes.items[i].z > c->sea_level ? alongs.items[i] : shore;
    oro_release(node, probes.items);
    oro_release(node, alongs.items);
    return shore;
}

const oro_paths *end_in_the_sea(const carve *c, oro_node *node, const oro_paths *paths)
{
    check_point_limit(node, paths, node->grid.spacing, "shorten them, or carve a coarser grid");
    paths_builder kept = {.node = node};
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t count = paths->starts[p + 1] - paths->starts[p];
        const oro_point *points = paths->points + paths->starts[p];
        const double *widths = paths->widths + paths->starts[p];
        const double shore =
            is_river(paths, p) ? distance_to_shore(c, node, points, count) : INFINITY;
        double along = 0, end = INFINITY;
        paths_add(&kept, points[0], widths[0]);
        for (int64_t i = 1; i < count && shore >= 0 && along < end; i++) {
            const double length = plan_distance(points[i - 1], points[i]);
            if (along + length >= shore && end == INFINITY)
                end = shore + node->grid.spacing +
                      WIDTHS_TO_THE_BAR * (oro_given(c->width) ? c->width : fabs(widths[i]));
            const double t = along + length > end ? (end - along) / length : 1;
            paths_add(&kept, t < 1 ? segment_point(points[i - 1], points[i], t) : points[i],
                      oro_mix(widths[i - 1], widths[i], t));
            along += length;
        }
        paths_end(&kept, paths->flags[p]);
    }
    const oro_paths *ended = paths_finish(&kept);
    if (paths->count && !ended->count)
        oro_warn(node, "all rivers lie under the \"sea-level\" of %g m, so nothing is carved",
                 c->sea_level);
    return ended;
}

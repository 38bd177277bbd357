/* The `paths` output: each path's own points, and as few more as its heights need. */
#include "carve.h"

#include "common/course.h"
#include "common/profile.h"
#include <orograph/kit/paths.h>

/* How far the line may be above or below a station that it leaves out, in meters. */
#define HEIGHT_ERROR 0.02

/* The farthest station that a straight line from `from` may go to. It keeps the range of slopes
 * that pass all stations so far: Bristol's swinging door (1990). */
static int64_t next_needed(const carve *c, const bool *is_bridge, int64_t from)
{
    const oro_point *at = c->stations->points;
    double least = -INFINITY, most = INFINITY;
    for (int64_t i = from + 1;; i++) {
        const double run = plan_distance(at[from], at[i]), rise = at[i].z - at[from].z;
        if (i > from + 1 && (rise < least * run || rise > most * run))
            return i - 1;
        if (c->is_corner.items[i] ||
            (is_bridge && (is_bridge[i] != is_bridge[i - 1] || is_bridge[i] != is_bridge[i + 1])))
            return i;
        least = oro_max(least, (rise - HEIGHT_ERROR) / run);
        most = oro_min(most, (rise + HEIGHT_ERROR) / run);
    }
}

const oro_paths *carved_lines(const carve *c, oro_node *node, const bool *is_bridge)
{
    const oro_paths *stations = c->stations;
    paths_builder lines = {.node = node};
    ARRAY(double) values = {0};
    for (int64_t p = 0; p < stations->count; p++) {
        const double water_depth = is_river(stations, p) ? c->depth * c->fill : 0;
        const int64_t shore = end_on_land(c, p) - 1;
        for (int64_t i = stations->starts[p]; shore > stations->starts[p];
             i = oro_clampi(next_needed(c, is_bridge, i), 0, shore)) {
            paths_add(&lines, stations->points[i], stations->widths[i]);
            ARRAY_PUSH(node, &values,
                       is_bridge ? is_bridge[i] : stations->points[i].z + water_depth);
            if (i == shore)
                break;
        }
        const uint32_t flags = stations->flags[p];
        paths_end(&lines, is_bridge ? (flags & ~(uint32_t)ORO_PATH_DOWNHILL) | ORO_PATH_GRADED
                                    : flags & ~(uint32_t)ORO_PATH_GRADED);
    }
    oro_field *field = oro_alloc(node, 1, sizeof *field);
    *field = (oro_field){is_bridge ? BRIDGE_FIELD : "level", ORO_FIELD_DOUBLE, 1,
                         ARRAY_RESERVE(node, &values, 1)};
    oro_paths *paths = paths_finish(&lines);
    paths->field_count = 1;
    paths->fields = field;
    return paths;
}

/* Finds the points on either side of a point, also across the end of a path. */
#include "curves.h"

#include "common/course.h"
#include "common/places.h"
#include <orograph/kit/segment.h>

enum { MOST_REPEATS = 4 /* of a point, that a tangent looks past */ };

/* A lap goes on from its other end. So does an endless line from
 * that of another, as a lap may come in pieces. */
const int64_t *link_ends(const curves *c)
{
    const oro_paths *paths = c->paths;
    int64_t *beyond = oro_scratch(c->node, 2 * paths->count + 1, sizeof *beyond);
    int64_t *starting = oro_scratch(c->node, paths->count + 1, sizeof *starting);
    place_table starts = place_table_create(c->node, paths->count);
    for (int64_t p = 0; p < paths->count; p++) {
        const oro_point first = paths->points[paths->starts[p]];
        starting[place_number(c->node, &starts, first.x, first.y)] = p;
        beyond[2 * p] = beyond[2 * p + 1] = -1;
    }
    for (int64_t p = 0; p < paths->count; p++) {
        const oro_point last = paths->points[paths->starts[p + 1] - 1];
        const int32_t place = place_find(&starts, last.x, last.y);
        const int64_t next = c->is_endless && place >= 0 ? starting[place] : p;
        if (same_place(paths->points[paths->starts[next]], last)) {
            beyond[2 * p + 1] = paths->starts[next];
            beyond[2 * next] = paths->starts[p + 1] - 1;
        }
    }
    place_table_release(c->node, &starts);
    return beyond;
}

oro_point neighbor(const curves *c, int64_t path, int64_t i, int64_t way)
{
    const oro_point *p = c->paths->points;
    const int64_t end = 2 * path + (way > 0);
    int64_t k = i;
    for (int32_t tries = 0; tries < MOST_REPEATS && same_place(p[k], p[i]); tries++) {
        if (k == point_at_end(c->paths, end))
            return c->beyond[end] < 0 ? p[k] : p[c->beyond[end] + way];
        k += way;
    }
    return p[k];
}

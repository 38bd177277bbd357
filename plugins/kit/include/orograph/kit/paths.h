/* Makes an oro_paths a point at a time:
 *
 *     paths_builder lines = {.node = node};
 *     paths_add(&lines, point, width); ... paths_end(&lines, ORO_PATH_DOWNHILL); ...
 *     node->out[0]->geometry = paths_finish(&lines);
 */
#ifndef OROGRAPH_KIT_PATHS_H
#define OROGRAPH_KIT_PATHS_H

#include <orograph/kit/array.h>

typedef struct {
    oro_node *node;
    ARRAY(oro_point) points;
    ARRAY(double) widths;
    ARRAY(int64_t) starts; /* of the paths that have ended */
    ARRAY(uint32_t) flags;
    int64_t open; /* the first point of the path being drawn */
} paths_builder;

static inline void paths_add(paths_builder *lines, oro_point point, double width)
{
    ARRAY_PUSH(lines->node, &lines->points, point);
    ARRAY_PUSH(lines->node, &lines->widths, width);
}

/* Ends the path being drawn, or drops it if it has fewer than two points. */
static inline void paths_end(paths_builder *lines, uint32_t flags)
{
    if (lines->points.count - lines->open < 2) {
        lines->points.count = lines->widths.count = lines->open;
        return;
    }
    ARRAY_PUSH(lines->node, &lines->starts, lines->open);
    ARRAY_PUSH(lines->node, &lines->flags, flags);
    lines->open = lines->points.count;
}

/* The paths that have ended. They share the builder's arrays, so z and widths can still be set
 * through it, but nothing more may be added. */
static inline oro_paths *paths_finish(paths_builder *lines)
{
    ARRAY_PUSH(lines->node, &lines->starts, lines->open);
    ARRAY_RESERVE(lines->node, &lines->points, 1);
    ARRAY_RESERVE(lines->node, &lines->widths, 1);
    ARRAY_RESERVE(lines->node, &lines->flags, 1);
    oro_paths *paths = oro_alloc(lines->node, 1, sizeof *paths);
    *paths = (oro_paths){.size = sizeof *paths,
                         .count = lines->flags.count,
                         .starts = lines->starts.items,
                         .points = lines->points.items,
                         .widths = lines->widths.items,
                         .flags = lines->flags.items};
    return paths;
}

#endif

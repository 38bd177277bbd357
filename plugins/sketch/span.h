/* The samples of a block that lie in some part of the world. */
#ifndef SKETCH_SPAN_H
#define SKETCH_SPAN_H

#include <orograph/kit/buckets.h>
#include <orograph/math.h>

/* The x of each column of a rectangle, in scratch memory. */
static inline double *column_positions(oro_node *node, oro_rect rect)
{
    double *x = oro_scratch(node, rect.width, sizeof *x);
    for (int32_t i = 0; i < rect.width; i++)
        x[i] = oro_grid_x(&node->grid, rect.x + i);
    return x;
}

/* The part of `rect` that lies in `area`, with a sample to spare on each side. It may have no
 * width or no height. */
static inline oro_rect rect_within(const oro_grid *grid, oro_rect rect, box area)
{
    const double x = (double)rect.x, y = (double)rect.y, per_meter = 1 / grid->spacing;
    const double left = oro_clamp((area.west - grid->origin_x) * per_meter - x, 0, rect.width);
    const double top = oro_clamp((area.north - grid->origin_y) * per_meter - y, 0, rect.height);
    const double right =
        oro_clamp((area.east - grid->origin_x) * per_meter - x + 2, left, rect.width);
    const double bottom =
        oro_clamp((area.south - grid->origin_y) * per_meter - y + 2, top, rect.height);
    return (oro_rect){rect.x + (int32_t)left, rect.y + (int32_t)top, (int32_t)right - (int32_t)left,
                      (int32_t)bottom - (int32_t)top};
}

#endif

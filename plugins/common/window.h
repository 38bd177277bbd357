/* The part of a block that a shape may touch. */
#ifndef COMMON_WINDOW_H
#define COMMON_WINDOW_H

#include "common/ramps.h"
#include <orograph/kit/buckets.h>

#include <orograph/math.h>

/* Columns `left` up to `right` of rows `top` up to `bottom`, counted from the block's corner. */
typedef struct {
    int32_t left, top, right, bottom;
} window;

/* How many of `count` samples, from sample `first` on, lie before a fractional index. */
static inline int32_t samples_before(double index, int64_t first, int32_t count)
{
    return (int32_t)oro_clamp(index - (double)first + 1, 0, count);
}

/* The samples of `rect` that lie in `area`, with a little to spare for rounding. */
static inline window window_of(const oro_grid *grid, oro_rect rect, box area)
{
    const double scale = 1 / grid->spacing, spare = 1.0 / 16;
    return (window){
        samples_before((area.west - grid->origin_x) * scale - spare, rect.x, rect.width),
        samples_before((area.north - grid->origin_y) * scale - spare, rect.y, rect.height),
        samples_before((area.east - grid->origin_x) * scale + spare, rect.x, rect.width),
        samples_before((area.south - grid->origin_y) * scale + spare, rect.y, rect.height)};
}

static inline bool window_is_empty(window w)
{
    return w.left >= w.right || w.top >= w.bottom;
}

/* `condition ? a : b` for storing over b. gcc makes that a conditional store, which SSE2 lacks. */
ORO_INLINE float pick(bool condition, float a, float b)
{
    const uint32_t mask = 0u - condition;
    return oro_from_bitsf(oro_bitsf(b) ^ ((oro_bitsf(a) ^ oro_bitsf(b)) & mask));
}

/* The x of each column of a rectangle, in scratch memory. */
static inline const double *column_positions(oro_node *node, oro_rect rect)
{
    double *x = oro_scratch(node, rect.width, sizeof *x);
    for (int32_t i = 0; i < rect.width; i++)
        x[i] = oro_grid_x(&node->grid, rect.x + i);
    return x;
}

/* A block's output if it is wanted, and otherwise a view without data. */
static inline oro_view wanted_output(const oro_block *block, int32_t port)
{
    return block->node->out[port]->wanted ? block->out[port] : (oro_view){0};
}

#endif

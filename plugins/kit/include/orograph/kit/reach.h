/* For nodes that draw geometry, or make it, in any part of a world of any size. */
#ifndef OROGRAPH_KIT_REACH_H
#define OROGRAPH_KIT_REACH_H

#include <orograph/kit/buckets.h>
#include <orograph/math.h>

/* As a port's `other_levels`: level 0, for what must be the same on every level. */
enum { FINEST_LEVEL = 1 };

static inline bool comes_by_area(const oro_port *input)
{
    return input->type & ORO_GEOMETRY && input->extent == ORO_EXTENT_AREA;
}

/* From prepare: asks for what lies within `meters` of the node's area, if the input is made by
 * area. Any other comes whole, since nothing is known of its sizes. */
static inline void set_reach(oro_port *input, double meters)
{
    input->reach = comes_by_area(input) ? meters : INFINITY;
}

/* From prepare, for a node that makes geometry of the input's own extent out of each thing alone.
 */
static inline void pass_on(oro_port *input)
{
    input->reach = comes_by_area(input) ? 0 : input->extent == ORO_EXTENT_FIXED ? INFINITY : NAN;
}

/* Whether a grid is endless, or too large to go through for the sake of a window. */
static inline bool grid_is_vast(const oro_grid *grid)
{
    const int64_t most_cells = (int64_t)1 << 28;
    return grid->margin > 0 || (grid->width - 1) * (grid->height - 1) > most_cells;
}

/* The level on which to measure ground for something that needs no detail below `meters`, whatever
 * the node's own level. It is 0 on a map that is small enough to be made whole anyway. */
static inline int32_t measuring_level(const oro_grid *finest, double meters)
{
    const int32_t coarsest = grid_is_vast(finest) ? 10 : 0;
    int32_t level = 0;
    while (level < coarsest && finest->spacing * (2 << level) <= meters)
        level++;
    return level;
}

/* From build: the samples of the node's grid that its area covers. Fails if they are too many for a
 * rectangle. */
static inline oro_rect area_samples(oro_node *node)
{
    const oro_grid *grid = &node->grid;
    const double margin = (double)grid->margin;
    const double sides[] = {node->area.west, node->area.north, node->area.east, node->area.south};
    int64_t at[4];
    for (int32_t k = 0; k < 4; k++) {
        const double last = (double)(k % 2 ? grid->height : grid->width) - 1;
        const double sample =
            (sides[k] - (k % 2 ? grid->origin_y : grid->origin_x)) / grid->spacing;
        at[k] = (int64_t)(isinf(sample) ? (k < 2 ? 0 : last)
                                        : oro_round(oro_clamp(sample, -margin, last + margin)));
    }
    const int64_t longest = 1 << 24;
    if (at[2] - at[0] >= longest || at[3] - at[1] >= longest)
        oro_fail(node, "it is asked for more than %lld samples a side at once", (long long)longest);
    return (oro_rect){at[0], at[1], (int32_t)(at[2] - at[0] + 1), (int32_t)(at[3] - at[1] + 1)};
}

#endif

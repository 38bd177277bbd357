/* Rectangles, and samples in memory. */
#ifndef COMPUTE_VIEW_H
#define COMPUTE_VIEW_H

#include <orograph/plugin.h>
#include <stdbool.h>

static inline bool rect_holds(oro_rect outer, oro_rect inner)
{
    return inner.x >= outer.x && inner.y >= outer.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

/* The samples of a grid and its margin that are nearest to a rectangle's. Never empty. */
oro_rect rect_within(oro_rect rect, const oro_grid *grid);

/* Its sides are 0 or less if they do not meet. */
oro_rect overlap(oro_rect a, oro_rect b);

/* The squares of this side that a rectangle touches. */
oro_rect squares_of(oro_rect rect, int32_t side);

/* Room for a rectangle in scratch memory. */
oro_view scratch_view(oro_rect rect, int32_t channels);

/* Where `inner`, from rect_within, lies in a view of `outer`. */
oro_view view_of_part(oro_view view, oro_rect outer, oro_rect inner);

/* Fills the rest of `outer` by repeating the edges of that part. */
void repeat_edges(oro_view view, int32_t channels, oro_rect outer, oro_rect inner);

bool are_finite_floats(const float *values, int64_t count);

/* Finds a NaN or an infinity, and gives its place within the rectangle. */
bool find_non_finite(oro_view view, int32_t channels, oro_rect rect, int64_t *x, int64_t *y);

/* Widens range[0]..range[1] to hold every sample. */
void widen_range(oro_view view, int32_t channels, oro_rect rect, float range[2]);

#endif

/* Measures of the ground around one cell, which is not on the map's edge. */
#ifndef EROSION_STENCILS_H
#define EROSION_STENCILS_H

#include <orograph/kit/drainage.h>
#include <orograph/math.h>

/* One over the distance to a neighbor, in cells. */
ORO_INLINE float nearness(int32_t direction)
{
    return direction < DRAINAGE_DIAGONAL ? 1 : (float)(1 / ORO_SQRT2);
}

/* The square of the larger drop to the two neighbors `step` away. */
ORO_INLINE float squared_drop(const float *h, int64_t step)
{
    const float drop = oro_maxf(*h - oro_minf(h[-step], h[step]), 0);
    return drop * drop;
}

/* The fall over one cell in the steepest direction, which need not be a neighbor's. */
ORO_INLINE float steepness(const float *h, int64_t width)
{
    return sqrtf(oro_maxf(squared_drop(h, 1) + squared_drop(h, width),
                          (squared_drop(h, width + 1) + squared_drop(h, width - 1)) / 2));
}

/* How far a cell lies below the mean of its neighbors. */
ORO_INLINE float sag(const float *h, int64_t width)
{
    const float sides = (h[-1] - *h) + (h[1] - *h) + (h[-width] - *h) + (h[width] - *h);
    const float corners =
        (h[-width - 1] - *h) + (h[-width + 1] - *h) + (h[width - 1] - *h) + (h[width + 1] - *h);
    return 0.2f * sides + 0.05f * corners;
}

#endif

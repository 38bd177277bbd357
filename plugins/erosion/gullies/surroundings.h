/* What a gully needs to know of the ground around a place: its slope, and its bounds. */
#ifndef EROSION_SURROUNDINGS_H
#define EROSION_SURROUNDINGS_H

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

/* How far to look, in samples of the level that is looked at. */
typedef struct {
    int32_t level;
    double slope_reach; /* over which the slope is taken, so that finer bumps do not steer */
    int32_t ring;       /* at which the bounds are looked for */
    float per_meter;    /* from Sobel's sums to a slope */
} outlook;

typedef struct {
    float east, south;
} rise;

typedef struct {
    float low, high;
} bounds;

/* Sobel's operator, spread over `r` samples each way. It gives the rise over 8 r samples. */
ORO_INLINE rise sobel(const float *h, int64_t r, int64_t stride)
{
    const int64_t down = r * stride;
    const float falling = h[down + r] - h[-down - r], rising = h[r - down] - h[down - r];
    return (rise){2 * (h[r] - h[-r]) + falling + rising,
                  2 * (h[down] - h[-down]) + falling - rising};
}

/* `is_between` says that the reach is no whole number of samples. */
ORO_INLINE rise slope_around(outlook look, const float *h, int64_t stride, bool is_between)
{
    const int64_t r = (int64_t)look.slope_reach;
    rise up = sobel(h, r, stride);
    if (is_between) {
        const float past = (float)(look.slope_reach - (double)r);
        const rise further = sobel(h, r + 1, stride);
        up = (rise){oro_mixf(up.east, further.east, past), oro_mixf(up.south, further.south, past)};
    }
    return (rise){oro_clampf(look.per_meter * up.east, -1e6f, 1e6f),
                  oro_clampf(look.per_meter * up.south, -1e6f, 1e6f)};
}

ORO_INLINE bounds bounds_around(outlook look, const float *h, int64_t stride)
{
    const int64_t r = look.ring, slant = (int64_t)((double)r / ORO_SQRT2 + 0.5);
    const int64_t around[4] = {r, r * stride, slant * (stride + 1), slant * (stride - 1)};
    bounds found = {*h, *h};
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++) {
        found.low = oro_minf(found.low, oro_minf(h[-around[k]], h[around[k]]));
        found.high = oro_maxf(found.high, oro_maxf(h[-around[k]], h[around[k]]));
    }
    return found;
}

enum { FAR_EAST, FAR_SOUTH, FAR_LOW, FAR_HIGH, FAR_MEASURES };

/* Those measures over a block, taken on a coarser level, where a long reach is few samples. */
typedef struct {
    oro_grid grid;
    oro_rect rect;
    oro_view coarse;
    int32_t *columns; /* by sample of the block: the first coarse one that counts */
    float *across;    /* and how far past that it lies */
    oro_view blended; /* one coarse row of each measure */
    oro_view row;     /* the same on the block's samples */
} far_view;

/* In scratch memory. */
far_view look_far(const oro_block *block, outlook look);

/* Fills afar->row for a row of the block. */
void measure_far_row(const far_view *afar, const oro_block *block, int32_t y);

#endif

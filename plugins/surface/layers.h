/* What the nodes that make layers have in common. */
#ifndef SURFACE_LAYERS_H
#define SURFACE_LAYERS_H

#include "common/legend.h"
#include <orograph/math.h>

/* Makes one row of a block's masks sum to 1. Where they sum to less than `least`, the first takes
 * the difference. `sum` has room for a row. */
static inline void share_out(const oro_block *block, int32_t y, float least, float *restrict sum)
{
    const int32_t count = block->rect.width, layers = block->node->out[0]->channels;
    memset(sum, 0, (size_t)count * sizeof *sum);
    for (int32_t k = 0; k < layers; k++) {
        const float *row = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < count; i++)
            sum[i] += row[i];
    }
    float *first = oro_view_row(block->out, 0, y);
    for (int32_t i = 0; i < count; i++) {
        first[i] += oro_maxf(least - sum[i], 0);
        sum[i] = oro_maxf(sum[i], least);
    }
    for (int32_t k = 0; k < layers; k++) {
        float *row = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < count; i++)
            row[i] = oro_minf(row[i] / sum[i], 1);
    }
}

/* Takes values from low..high to 0..1, and the rest to the nearer end. */
typedef struct {
    float low, scale;
} span;

/* The span of a `range` attribute, or else of the first input. An empty one takes all to 0. */
static inline span span_of(const oro_node *node, oro_numbers range)
{
    const double low = range.count ? range.values[0] : node->in[0]->low;
    const double high = range.count ? range.values[1] : node->in[0]->high;
    return (span){(float)low, high > low ? (float)oro_min(1 / (high - low), 1e30) : 0};
}

static inline float span_fraction(span range, float value)
{
    return oro_clampf(oro_minf(oro_maxf(value - range.low, 0), 3e38f) * range.scale, 0, 1);
}

#endif

/* Takes one value from each pixel of an image. */
#ifndef COMMON_PIXELS_H
#define COMMON_PIXELS_H

#include <math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

/* From probe: checks the node's choice of channel or encoding against an image of gray, gray and
 * alpha, RGB or RGBA pixels (1 to 4 channels), whose full_scale is set. */
void accept_channels(oro_node *node, oro_source *source, int32_t channels);

/* Gives the chosen channel, the decoded height or the gray level of `count` pixels. A pixel with a
 * color among grays is a void, and is added to `strays`; more than a few fail. */
void pick_values(oro_node *node, const oro_source *source, const float *pixels, int32_t channels,
                 int64_t count, float *values, int64_t *strays);

/* No tag says whether floats are meters or parts of 1, so probing looks at so many rows. */
enum { ROWS_TO_JUDGE = 16 };

static inline int64_t row_to_judge(int64_t rows, int32_t index)
{
    return (2 * index + 1) * rows / (2 * ROWS_TO_JUDGE);
}

typedef struct {
    float low, high;
} float_range;

static const float_range NO_FLOATS = {INFINITY, -INFINITY};

/* Takes in all values that are no voids. */
void widen_range(const float *values, int64_t count, float_range *seen);

static inline bool is_within_one(float_range seen)
{
    return seen.low >= 0 && seen.high <= 1;
}

static inline bool holds_fractions(float_range seen)
{
    return is_within_one(seen) && seen.low < seen.high;
}

#endif

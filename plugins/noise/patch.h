/* Cuts a panel into patches, and those into leaves. However a warp or a turn moves its samples,
 * such a small square meets few cells of all but the finest octaves. No size here changes any bit.
 */
#ifndef NOISE_PATCH_H
#define NOISE_PATCH_H

#include "panel.h"

#include <orograph/kit/buckets.h>

/* The inputs of a noise that has patches. */
enum { WARP_X, WARP_Y };

/* Leaves lie row after row, and so do the samples of each. */
enum { LEAF_SIDE = 4, LEAF_SAMPLES = LEAF_SIDE * LEAF_SIDE, SIDE_LEAVES = 8 };
enum { PATCH_SIDE = SIDE_LEAVES * LEAF_SIDE, LEAVES = SIDE_LEAVES * SIDE_LEAVES };
enum { PATCH_SAMPLES = LEAVES * LEAF_SAMPLES };

typedef struct {
    _Alignas(64) double x[SIDE_LEAVES][LEAF_SAMPLES]; /* for each column of leaves */
    double y[SIDE_LEAVES][LEAF_SAMPLES];              /* for each row */
    float warps[2][PATCH_SAMPLES];                    /* if `is_warped` */
    bool is_warped;
    int32_t across, down, leaves;
    box bounds; /* of the samples, where the warp has moved them */
    const panel *panel;
    oro_rect part;
} patch;

/* Readies the patch of a part of a panel. */
void start_patch(const panel *p, oro_rect part, patch *samples);

/* Copies a value of each sample to the output. */
void store_patch(const patch *samples, const float *values);

#endif

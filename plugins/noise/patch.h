/* Gradient noise off the grid, where a warp or a turn has moved each sample. A square of samples
 * still meets few cells of all but the finest octaves, so it works on squares and not on rows. */
#ifndef NOISE_PATCH_H
#define NOISE_PATCH_H

#include "lanes.h"
#include "octaves.h"

#include <orograph/kit/buckets.h>

/* A patch is a quadtree of two levels. Its leaves lie in Z order, each row after row. */
enum { LEAF_SIDE = 8, LEAF_SAMPLES = LEAF_SIDE * LEAF_SIDE, LEAVES = 16 };
enum { PATCH_SIDE = 4 * LEAF_SIDE, PATCH_SAMPLES = LEAVES * LEAF_SAMPLES };

typedef struct {
    _Alignas(64) double x[PATCH_SAMPLES], y[PATCH_SAMPLES]; /* where the noise is taken */
    uint32_t wanted;                                        /* a bit for each leaf that is set */
    box of_leaf[LEAVES], of_quarter[4], of_all;
} patch;

/* Where a leaf starts within its patch. */
static inline int32_t leaf_column(int32_t leaf)
{
    return LEAF_SIDE * ((leaf & 1) | (leaf >> 1 & 2));
}

static inline int32_t leaf_row(int32_t leaf)
{
    return leaf_column(leaf >> 1);
}

/* Sets the boxes, once the positions of the wanted leaves are. */
void bound_patch(patch *samples);

/* Adds an octave that reaches at most `peak` to the wanted leaves of `sum`. */
void add_gradient_patch(const patch *samples, const lattice *octave, float peak, float *sum);

#endif

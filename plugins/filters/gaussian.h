/* A Gaussian blur of a node's first input, at the same cost for any radius. */
#ifndef FILTERS_GAUSSIAN_H
#define FILTERS_GAUSSIAN_H

#include "raster.h"

/* How one direction is blurred. A wide blur works on knots, `step` samples apart. */
typedef struct {
    int64_t step;        /* 1 for a narrow blur */
    int64_t phase;       /* knot k lies at sample k * step - phase */
    int32_t reach;       /* knots on each side that the kernel covers */
    const float *kernel; /* its weights, from the center outward */
} gaussian_axis;

typedef struct {
    gaussian_axis x, y;
    bool is_wide;
    int32_t halo;   /* what blocks need of the input, unless `is_built` */
    bool is_built;  /* build blurs all the knots, and blocks need no input */
    oro_rect span;  /* those knots */
    oro_view knots; /* and their values */
} gaussian;

/* From prepare. The standard deviation is half the radius. */
gaussian gaussian_prepare(oro_node *node, double radius);

/* From build. */
void gaussian_build(gaussian *g, oro_node *node);

/* From describe: adds all that the node's samples in `rect` depend on. */
void gaussian_describe(const gaussian *g, oro_node *node, const oro_rect *rect, oro_key *key);

/* From a block: fills the same channel of `out` with the blur of one channel. */
void gaussian_block(const gaussian *g, const oro_block *block, int32_t channel,
                    const oro_view *out);

#endif

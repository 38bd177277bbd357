/* A stamp's shape at halving resolutions, so that a small copy is averaged and does not alias. */
#ifndef SKETCH_PYRAMID_H
#define SKETCH_PYRAMID_H

#include <orograph/plugin.h>

enum { MIP_RIM = 2 /* samples that repeat past each edge, for a spline */, MOST_MIPS = 25 };

/* Each has half as many cells as the last. */
typedef struct {
    oro_view samples;
    int32_t width, height;
} mip;

/* From build: fills at least the mips whose bits are set in `wanted`, from level 0 of an input. */
void read_pyramid(oro_node *node, int32_t input, uint32_t wanted, mip mips[MOST_MIPS]);

#endif

/* Reads a node's first input between its samples, wherever a block's samples come from. */
#ifndef FILTERS_SAMPLER_H
#define FILTERS_SAMPLER_H

#include "raster.h"

enum { SAMPLER_TILE = 64 };
enum { SAMPLER_RIM = 3 /* samples that a spline reads past its place, rounded up */ };

/* Sets the column and row, on the input port's grid, that each sample of `part` comes from.
 * `part` counts from the block's corner, and is at most SAMPLER_TILE a side. The arrays have no
 * gaps. */
typedef void sampler_locate(const void *self, const oro_block *block, oro_rect part,
                            double *columns, double *rows);

/* Rounds to a millionth of a sample. Sums of such numbers are exact, so that a position does not
 * depend on where its grid starts, and a move by whole samples is an exact copy. */
ORO_INLINE double sampler_snap(double samples)
{
    return oro_round(samples * 0x1p20) * 0x1p-20;
}

/* Fills the first output, by Catmull-Rom splines or, for labels, with the nearest sample. Where a
 * sample comes from beyond the input it is `outside`, or the nearest one if that is NaN. */
void sampler_block(const void *self, const oro_block *block, sampler_locate *locate, float outside);

#endif

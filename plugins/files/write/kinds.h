/* What the kind of a raster means for its files. */
#ifndef FILES_KINDS_H
#define FILES_KINDS_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* As a dataset's `bits`, asks a picture format for three channels with no alpha. */
enum { RGB_BITS = 24 };

/* Samples of these kinds lie in 0..1, or normals in -1..1, and are never stretched. */
static inline bool has_own_range(uint32_t kind)
{
    return kind != ORO_KIND_HEIGHT && kind != ORO_KIND_MEASURE && kind != ORO_KIND_LABEL;
}

#endif

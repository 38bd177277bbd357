/* A regular grid as rows of x, y and z, in any order. GDAL's own driver takes a word or a quoted
 * number for 0, and needs the rows sorted. */
#ifndef GDAL_XYZ_H
#define GDAL_XYZ_H

#include "common/earth.h"

typedef struct {
    float *heights; /* from oro_alloc; north first, and NaN where there is no row */
    int64_t width, height;
    placement at;
} xyz_grid;

/* `text` has lines that end in LF. */
xyz_grid parse_xyz(oro_node *node, const char *path, const char *text);

#endif

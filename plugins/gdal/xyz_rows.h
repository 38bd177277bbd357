/* The rows of an XYZ file, however their numbers are separated and written. */
#ifndef GDAL_XYZ_ROWS_H
#define GDAL_XYZ_ROWS_H

#include <orograph/plugin.h>

/* East, north and height, which is NaN in a void. There is at least one. */
oro_point *parse_rows(oro_node *node, const char *path, const char *text, int64_t *count);

#endif

/* A view of the file system in which GDAL finds sidecars as it expects them. It takes a byte-order
 * mark for part of the first word, knows no UTF-16, and reads a quoted number as 0. In the view
 * such text is plain, and a mask or overview that is no TIFF is absent. */
#ifndef GDAL_TIDY_H
#define GDAL_TIDY_H

#include <stdbool.h>

#define TIDY_ROOT "/vsiorograph"

/* Put before a name, it gives that file in the view. */
#define TIDY_VIEW TIDY_ROOT "/"

/* Once, along with GDAL's drivers. */
void install_tidy_view(void);

/* The name of a file, whether or not it is given in the view. */
const char *outside_view(const char *name);

bool is_xyz(const char *name);
bool opens_as_tiff(const char *name);

#endif

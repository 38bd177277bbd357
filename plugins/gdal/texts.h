/* Checks of text files that GDAL would misread in silence. All are called from prepare. */
#ifndef GDAL_TEXTS_H
#define GDAL_TEXTS_H

#include "gdal/session.h"

/* GDAL takes a byte-order mark for part of the first word of a header or a world file, and so
 * loses that line. `path` may be NULL. */
void refuse_order_mark(oro_node *node, const char *path);

/* GDAL takes any word in an XYZ file for 0. Gives the name by which to open it. */
const char *check_xyz(session *s, const char *path, const char *name);

#endif

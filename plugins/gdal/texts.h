/* Checks of text files that GDAL would misread in silence. All are called from prepare. */
#ifndef GDAL_TEXTS_H
#define GDAL_TEXTS_H

#include "gdal/session.h"

/* Whether a file has a byte-order mark or is UTF-16. `name` may be NULL. */
bool is_marked_text(const char *name);

/* GDAL takes any word in an XYZ file for 0. Gives the name by which to open it. */
const char *check_xyz(session *s, const char *path, const char *name);

#endif

/* Virtual rasters, which name other files. */
#ifndef GDAL_VRT_H
#define GDAL_VRT_H

#include "gdal/session.h"

bool is_vrt(const char *name);

/* GDAL takes some names for addresses, archives, options or whole datasets. */
bool is_plain_name(const char *name);

/* From prepare: refuses a VRT that does more than join, cut, scale or warp local files, and has
 * each of those admitted. `depth` counts the VRTs around it. */
void admit_vrt(session *s, const char *path, int32_t depth);

#endif

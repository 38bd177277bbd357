/* The unit of a raster's heights, and which way they point. */
#ifndef GDAL_HEIGHTS_H
#define GDAL_HEIGHTS_H

#include "gdal/datasets.h"

/* GDAL passes on a unit as the file spells it. Gives 0 for one that is no length. */
double meters_in(const char *unit);

/* From prepare: in meters and negative for depths, or 0 if nothing says. `of_system` is that of the
 * coordinate system. */
double height_unit_of(session *s, const oro_source *source, GDALRasterBandH band, double of_system);

#endif

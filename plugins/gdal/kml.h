/* KML, which GDAL's plain driver reads without its attributes, tracks and altitude modes. */
#ifndef GDAL_KML_H
#define GDAL_KML_H

#include "common/features.h"
#include "gdal/session.h"

/* Adds the placemarks of the file that GDAL knows by `name`, in degrees. Their properties go into
 * the array `keep`. */
void read_kml(session *s, const char *name, feature_list *list, json_t *keep);

#endif

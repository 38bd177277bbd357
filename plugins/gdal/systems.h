/* Coordinate systems: GDAL's own, and ours. */
#ifndef GDAL_SYSTEMS_H
#define GDAL_SYSTEMS_H

#include <ogr_srs_api.h>

#include "common/gis.h"
#include "gdal/session.h"

/* The session owns what these give. The second never takes a text for a file or an address. */
OGRSpatialReferenceH new_system(session *s);
OGRSpatialReferenceH system_of(session *s, const oro_georef *georef);

map_system describe_system(session *s, OGRSpatialReferenceH system);

/* The same, except that other angles become degrees, by `angle_unit`. */
map_system describe_raster_system(session *s, OGRSpatialReferenceH system);

/* These have the contracts of their namesakes in gis_services. */
map_system describe(oro_node *node, const oro_georef *system);
bool are_same(oro_node *node, const oro_georef *a, const oro_georef *b);
void transform(oro_node *node, const oro_georef *from, const oro_georef *to, oro_point *points,
               int64_t count);
void correct_units(oro_node *node, const oro_georef *system, oro_point place, map_units *units);

#endif

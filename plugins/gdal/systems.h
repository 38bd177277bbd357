/* Coordinate systems: GDAL's own, and ours. */
#ifndef GDAL_SYSTEMS_H
#define GDAL_SYSTEMS_H

#include <ogr_srs_api.h>

#include "common/gis.h"
#include "gdal/session.h"

map_system describe_system(session *s, OGRSpatialReferenceH system);

/* As read_system, but may pass over a .prj that says nothing. */
bool find_system(oro_node *node, const oro_source *source, bool only_warns, map_system *system);

/* These have the contracts of their namesakes in gis_services. */
bool read_system(oro_node *node, const oro_source *source, map_system *system);
map_system describe(oro_node *node, const oro_georef *system);
bool are_same(oro_node *node, const oro_georef *a, const oro_georef *b);
void transform(oro_node *node, const oro_georef *from, const oro_georef *to, oro_point *points,
               int64_t count);
void correct_units(oro_node *node, const oro_georef *system, oro_point place, map_units *units);

#endif

/* The .prj file beside a raster. */
#ifndef GDAL_PRJ_H
#define GDAL_PRJ_H

#include "common/gis.h"
#include "gdal/session.h"

/* From prepare: the system that the source's `epsg` names, or else the file `prj`, which may be
 * NULL. A faulty one is refused, unless the graph gives the scale. Returns whether there is one. */
bool find_system(session *s, const oro_source *source, const char *prj, map_system *system);

/* As in gis_services. */
bool read_system(oro_node *node, const oro_source *source, map_system *system);

#endif

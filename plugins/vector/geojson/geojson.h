/* GeoJSON is a module of its own, so that only a graph that uses it loads Jansson. */
#ifndef VECTOR_GEOJSON_H
#define VECTOR_GEOJSON_H

#include "vector/vector.h"

enum { EPSG_WGS84 = 4326 };

/* Without georeferencing, east is x and north is -y, as in a GeoTIFF of the same world. */
static inline oro_georef georef_or_local(const oro_georef *georef)
{
    return georef ? *georef : (oro_georef){.east_step = 1, .north_step = 1};
}

void load_geojson(oro_node *node, oro_source *source);
void write_geojson(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif

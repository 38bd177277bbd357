/* GeoJSON is a module of its own, so that only a graph that uses it loads Jansson. */
#ifndef VECTOR_GEOJSON_H
#define VECTOR_GEOJSON_H

#include "vector/vector.h"

void load_geojson(oro_node *node, oro_source *source);
void write_geojson(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif

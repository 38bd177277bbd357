#include "vector/geojson/geojson.h"

static const oro_codec geojson_codec =
    ORO_CODEC(.name = "GeoJSON", .extensions = "geojson json", .reads = READABLE_TYPES,
              .writes = VECTOR_TYPES, .probe = probe_vector, .load = load_geojson,
              .write = write_geojson,
              .doc = "Lines, points or polygons, north up, in the coordinates of a GeoTIFF of the "
                     "same world.");

ORO_CODECS(&geojson_codec)

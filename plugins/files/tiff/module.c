/* GeoTIFF, a module of its own for the sake of libtiff. */
#include "files/tiff/codec.h"

static const oro_codec tiff_codec =
    ORO_CODEC(.name = "GeoTIFF", .extensions = "tif tiff",
              .signatures = "49492a00 4d4d002a 49492b00 4d4d002b", .reads = ORO_HEIGHTMAP,
              .writes = ORO_RASTER, .probe = probe_tiff, .load = load_tiff, .write = write_tiff,
              .doc =
                  "Meters or layers as 32-bit floats, with their place on Earth. Any compression "
                  "and any integer or float type is read.");

ORO_CODECS(&tiff_codec)

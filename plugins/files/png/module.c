/* PNG, a module of its own for the sake of its libraries. */
#include "files/png/codec.h"

static const oro_codec png_codec =
    ORO_CODEC(.name = "PNG", .extensions = "png", .signatures = "89504e470d0a1a0a",
              .reads = ORO_HEIGHTMAP, .writes = ORO_RASTER,
              .flags = ORO_CODEC_NEEDS_RANGE | ORO_CODEC_RGBA, .probe = probe_png, .load = load_png,
              .write = write_png,
              .doc = "Heights as 16-bit gray, with their range and spacing, and layers as 8-bit "
                     "RGBA. Every kind of PNG is read.");

ORO_CODECS(&png_codec)

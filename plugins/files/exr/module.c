/* EXR, a module of its own for the sake of OpenEXRCore. */
#include "common/formats.h"
#include "files/exr/codec.h"

static const oro_codec exr_codec =
    ORO_CODEC(.name = "EXR", .extensions = "exr", .signatures = EXR_SIGNATURES,
              .reads = ORO_HEIGHTMAP, .writes = ORO_RASTER, .flags = ORO_CODEC_MARKS_VOIDS,
              .probe = probe_exr, .load = load_exr, .write = write_exr,
              .doc = "Meters or layers as 32-bit floats. Channel Y, or else R, is read, unless "
                     "another is named.");

ORO_CODECS(&exr_codec)

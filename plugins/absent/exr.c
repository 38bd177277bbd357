/* Refuses EXR files. */
#include <orograph/plugin.h>

#include "common/formats.h"

#define LACKING "needs OpenEXR, which this build of orograph lacks"

static void refuse_reading(oro_node *node, oro_source *source)
{
    oro_fail(node, "reading %s " LACKING "; have one with OpenEXR write it as .r32", source->path);
}

static void refuse_writing(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    (void)data, (void)stream;
    oro_fail(node, "writing EXR " LACKING "; .r32 and .tif hold floats too");
}

static const oro_codec codec =
    ORO_CODEC(.name = "EXR (absent)", .extensions = "exr", .signatures = EXR_SIGNATURES,
              .reads = ORO_HEIGHTMAP, .writes = ORO_RASTER, .flags = ORO_CODEC_MARKS_VOIDS,
              .probe = refuse_reading, .load = refuse_reading, .write = refuse_writing);

ORO_CODECS(&codec)

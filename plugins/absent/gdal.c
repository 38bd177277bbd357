/* Refuses the formats that GDAL reads. */
#include <orograph/plugin.h>

#include "common/formats.h"

static void refuse(oro_node *node, oro_source *source)
{
    oro_fail(node,
             "reading %s needs GDAL, which this build of orograph lacks; have one with GDAL write "
             "it as %s",
             source->path, source->type == ORO_HEIGHTMAP ? ".r32 or .png" : ".csv");
}

static const oro_codec rasters =
    ORO_CODEC(.name = "GDAL (absent)", .extensions = GDAL_EXTENSIONS, .signatures = GDAL_SIGNATURES,
              .reads = ORO_HEIGHTMAP, .probe = refuse, .load = refuse);

static const oro_codec features =
    ORO_CODEC(.name = "OGR (absent)", .extensions = OGR_EXTENSIONS, .reads = ORO_PATHS | ORO_POINTS,
              .probe = refuse, .load = refuse);

ORO_CODECS(&rasters, &features)

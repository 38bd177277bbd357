/* A node that hands its file to the parsers which we keep beside GDAL's. */
#include "gdal/tiff.h"
#include "gdal/xyz.h"

#include <cpl_vsi.h>

enum { AS_TIFF, AS_XYZ };

typedef struct {
    const char *file;
    int32_t as;
} survey;

static void prepare(void *data, oro_node *node)
{
    static const char name[] = "/vsimem/in.tif";
    const survey *self = data;
    oro_stream *stream = oro_open(node, self->file);
    const int64_t size = oro_stream_size(node, stream);
    char *bytes = oro_alloc(node, size + 1, 1);
    oro_read_bytes(node, stream, 0, bytes, size);
    if (self->as == AS_XYZ) {
        parse_xyz(node, self->file, bytes);
        return;
    }
    VSIFCloseL(VSIFileFromMemBuffer(name, (GByte *)bytes, (vsi_l_offset)size, FALSE));
    facts_of_tiff(name);
    VSIUnlink(name);
}

static void block(const void *data, const oro_block *part)
{
    (void)data, (void)part;
}

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Nothing."),
    ORO_FILE(survey, file, NULL),
    ORO_CHOICE(survey, as, "tiff", "tiff xyz"),
};

static const oro_node_type survey_node =
    ORO_NODE(survey, attrs, .name = "survey", .prepare = prepare, .block = block);

ORO_PLUGIN(&survey_node)

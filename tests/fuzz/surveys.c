/* A node that hands its file to the parsers which we keep beside GDAL's. */
#include "gdal/prj.h"
#include "gdal/texts.h"
#include "gdal/tiff.h"

#include <cpl_vsi.h>

typedef struct {
    const char *file;
    int32_t as;
} survey;

static void parse_tiff(oro_node *node, const oro_source *source)
{
    const tiff_directory directory = read_tiff_directory(node, source);
    oro_georef georef = {0};
    may_be_backwards(&directory);
    has_own_place(&directory);
    pass_keys_on(&directory, keyed_height_unit(&directory) == 0, &georef);
}

static void parse_prj(oro_node *node, const oro_source *source)
{
    map_system system;
    skim_prj(node, read_prj(node, source->path), &system);
}

static void parse_xyz(oro_node *node, const oro_source *source)
{
    static const char name[] = "/vsimem/in.xyz";
    const int64_t size = oro_stream_size(node, source->stream);
    GByte *bytes = oro_scratch(node, size, 1);
    oro_read_bytes(node, source->stream, 0, bytes, size);
    session s;
    begin_session(&s, node);
    VSIFCloseL(VSIFileFromMemBuffer(name, bytes, (vsi_l_offset)size, FALSE));
    check_xyz(&s, source->path, name);
    end_session(&s);
}

static void prepare(void *data, oro_node *node)
{
    static void (*const parsers[])(oro_node *, const oro_source *) = {parse_tiff, parse_prj,
                                                                      parse_xyz};
    const survey *self = data;
    const oro_source source = {
        .size = sizeof source, .path = self->file, .stream = oro_open(node, self->file)};
    parsers[self->as](node, &source);
}

static void block(const void *data, const oro_block *part)
{
    (void)data, (void)part;
}

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Nothing."),
    ORO_FILE(survey, file, NULL),
    ORO_CHOICE(survey, as, "tiff", "tiff prj xyz"),
};

static const oro_node_type survey_node =
    ORO_NODE(survey, attrs, .name = "survey", .prepare = prepare, .block = block);

ORO_PLUGIN(&survey_node)

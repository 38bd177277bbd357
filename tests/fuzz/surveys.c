/* A node that hands its file to the parsers which we keep beside GDAL's. */
#include "common/vector_file.h"
#include "gdal/heights.h"
#include "gdal/kml.h"
#include "gdal/prj.h"
#include "gdal/tiff.h"
#include "gdal/vrt.h"
#include "gdal/xyz.h"

#include <cpl_vsi.h>

enum { AS_TIFF, AS_XYZ, AS_PRJ, AS_VRT, AS_KML_POINTS, AS_KML_PATHS, AS_UNIT };

static const char NAME[] = "/vsimem/in";

typedef struct {
    const char *file;
    int32_t as;
} survey;

static void drop_properties(void *properties)
{
    json_decref(properties);
}

static void parse_kml(session *s, uint32_t type)
{
    oro_source source = {.size = sizeof source, .path = NAME, .type = type};
    feature_list list = {.node = s->node, .source = &source, .lines.node = s->node};
    oro_cleanup dropping = {.undo = drop_properties, .data = json_array()};
    oro_defer(s->node, &dropping);
    read_kml(s, NAME, &list, dropping.data);
    check_features(&list);
    finish_features(&list);
    oro_undo(s->node, &dropping);
}

static void parse_in_session(oro_node *node, int32_t as)
{
    session s;
    begin_session(&s, node);
    if (as == AS_PRJ)
        find_system(&s, &(oro_source){.path = NAME}, NAME, &(map_system){0});
    else if (as == AS_VRT)
        admit_vrt(&s, NAME, 0);
    else
        parse_kml(&s, as == AS_KML_POINTS ? ORO_POINTS : ORO_PATHS);
    end_session(&s);
}

/* The linker sends a VRT's sources here, so that no made-up name reaches the disk. */
void __wrap_admit_source(session *s, const char *path, int32_t depth)
{
    (void)s, (void)path, (void)depth;
}

static void prepare(void *data, oro_node *node)
{
    const survey *self = data;
    oro_stream *stream = oro_open(node, self->file);
    const int64_t size = oro_stream_size(node, stream);
    char *bytes = oro_alloc(node, size + 1, 1);
    oro_read_bytes(node, stream, 0, bytes, size);
    if (self->as == AS_XYZ) {
        parse_xyz(node, self->file, bytes);
        return;
    }
    if (self->as == AS_UNIT) {
        meters_in(bytes);
        meters_in_text(bytes);
        return;
    }
    VSIFCloseL(VSIFileFromMemBuffer(NAME, (GByte *)bytes, (vsi_l_offset)size, FALSE));
    if (self->as == AS_TIFF)
        facts_of_tiff(NAME);
    else
        parse_in_session(node, self->as);
}

static void block(const void *data, const oro_block *part)
{
    (void)data, (void)part;
}

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Nothing."),
    ORO_FILE(survey, file, NULL),
    ORO_CHOICE(survey, as, "tiff", "tiff xyz prj vrt points paths unit"),
};

static const oro_node_type survey_node =
    ORO_NODE(survey, attrs, .name = "survey", .prepare = prepare, .block = block);

ORO_PLUGIN(&survey_node)

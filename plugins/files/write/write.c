/* Writes any buffer in the format that the file's extension names. */
#include "files/write/geometry.h"
#include "files/write/rasters.h"

typedef struct {
    const char *file;
    oro_numbers range;
    double print_width, print_base;
    int32_t tile, edges, headers, bits, encoding;
    raster_files rasters;
    geometry_files geometry;
} writer;

enum { IN, VALID };
enum { EDGES_SHARED, EDGES_ABUTTING };
enum { BITS_16, BITS_8 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER | ORO_GEOMETRY, .access = ORO_IN_BUILD, .doc = "What to write."),
    ORO_INPUT("valid", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc = "A mask, such as read's. Where it is below a half, a GeoTIFF, ESRI ASCII, EXR "
                     "or R32 file gets a void."),
    ORO_TEXT(writer, file, NULL, .flags = ORO_REQUIRED,
             .doc = "The file's name, whose extension picks the format. %x and %y stand for a "
                    "tile's column and row, %l for a mesh's level of detail, all from 0, and %n "
                    "for a layer's name."),
    ORO_NUMBERS(writer, range, NULL, .min_count = 2, .max_count = 2, .min = "-1e30", .max = "1e30",
                .unit = "m",
                .doc = "The heights that 0 and full scale stand for in PNG and R16. Without it, "
                       "the whole map's own least and greatest; a mask is written as it is."),
    ORO_INT(writer, tile, NULL, .min = "2", .max = "16777216", .unit = "samples",
            .doc = "Cuts a raster into files of this size a side."),
    ORO_CHOICE(writer, edges, "shared", "shared abutting",
               .doc = "Whether neighboring tiles both hold the samples on their common edge."),
    ORO_BOOL(writer, headers, NULL,
             .doc =
                 "Whether each R16 file gets a .hdr with its range and grid. By default one file "
                 "does, and tiles do not, since importers take all that is in their folder."),
    ORO_CHOICE(writer, bits, "16", "16 8", .doc = "The depth of a heightmap or mask in PNG."),
    ORO_CHOICE(writer, encoding, "none", "none terrain-rgb terrarium",
               .doc = "Stores heights in a PNG's colors, as web map tiles do."),
    ORO_DOUBLE(writer, print_width, NULL, .min = "0.001", .max = "1e6", .unit = "mm",
               .slider = "20 400",
               .doc = "STL: scales the model to this size from west to east, in millimeters, and "
                      "stands it on z = 0. Without it the file is in meters."),
    ORO_DOUBLE(writer, print_base, NULL, .min = "0.001", .max = "1e6", .unit = "mm",
               .slider = "1 20",
               .doc = "STL: the thickness under the lowest ground. By default a fiftieth of the "
                      "longer side."),
};

static void check_print_size(const writer *w, oro_node *node)
{
    const oro_port *in = node->in[0];
    if (!oro_given(w->print_width) && !oro_given(w->print_base))
        return;
    if (in->type != ORO_MESH || strcmp(oro_find_writer(node, w->file, ORO_MESH)->name, "STL") != 0)
        oro_fail(node, "\"print-width\" and \"print-base\" are for a mesh in an STL file");
    if (!oro_given(w->print_width))
        oro_fail(node, "\"print-base\" is in millimeters, so it needs a \"print-width\"");
    if (in->tile_columns > 1 || in->tile_rows > 1)
        oro_fail(node, "each tile would get its own scale and base; to give \"print-width\", "
                       "remove triangulate's \"tile\"");
}

static void write_prepare(void *self, oro_node *node)
{
    writer *w = self;
    check_print_size(w, node);
    if (node->in[0]->type & ORO_GEOMETRY) {
        if (w->tile != ORO_ABSENT)
            oro_fail(node,
                     "\"tile\" cuts only rasters here; to cut a mesh, give it to triangulate");
        if (node->in[VALID]->type)
            oro_fail(node, "\"valid\" marks voids only in a raster; remove it");
        w->geometry = plan_geometry(node, 0, w->file);
        w->geometry.is_verbatim = true;
        w->geometry.print_width = oro_given(w->print_width) ? w->print_width : 0;
        w->geometry.print_base = oro_given(w->print_base) ? w->print_base : 0;
        return;
    }
    const bool has_headers = w->headers == ORO_ABSENT ? w->tile == ORO_ABSENT : w->headers;
    w->rasters = (raster_files){.pattern = w->file,
                                .valid = node->in[VALID]->type ? VALID : 0,
                                .tile = w->tile == ORO_ABSENT ? 0 : w->tile,
                                .abutting = w->edges == EDGES_ABUTTING,
                                .header_ending = has_headers ? "hdr" : NULL,
                                .bits = w->bits == BITS_8 ? 8 : 0,
                                .encoding = w->encoding};
    take_range(node, &w->rasters, w->range);
    plan_rasters(node, &w->rasters);
}

static void write_build(void *self, oro_node *node)
{
    const writer *w = self;
    if (node->in[0]->type & ORO_GEOMETRY)
        write_geometry(node, &w->geometry, node->in[0]->geometry);
    else
        write_rasters(node, &w->rasters);
    const oro_port *in = node->in[0];
    if (in->needs_range && w->rasters.codec->flags & ORO_CODEC_NEEDS_HDR && !w->rasters.has_headers)
        oro_note(node, "the files have range=\"%.9g %.9g\"", (double)in->low, (double)in->high);
}

const oro_node_type write_node =
    ORO_NODE(writer, attrs, .name = "write", .prepare = write_prepare, .build = write_build,
             .doc = "Writes a heightmap, layers, a mesh, paths, points or cells to a file, whole "
                    "or in tiles. This is how a result is saved.",
             .example = "<perlin id=\"hills\"/>\n"
                        "<write in=\"hills\" file=\"hills.png\"/>\n"
                        "<write in=\"hills\" file=\"tiles/hills_%x_%y.r16\" tile=\"513\"/>\n"
                        "<preview in=\"hills\" file=\"example.png\"/>");

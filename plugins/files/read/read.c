/* Reads a heightmap, a mask or colors from files, and lays them in the world. */
#include <math.h>
#include <strings.h>

#include "common/earth.h"
#include "files/read/bounds.h"
#include "files/read/layout.h"

enum { MOST_CHANNELS = 4 };

/* The table's offsets are within `options`, so that comes first. */
typedef struct {
    read_options options;
    int32_t channels;
    mosaic mosaics[MOST_CHANNELS];
    layout layout;
    double void_value; /* or NaN, to fill voids smoothly */
} reader;

enum { HEIGHT, VALID };

static const oro_attr part_attrs[] = {
    ORO_FILE(part_options, file, NULL, .flags = ORO_REQUIRED,
             .doc = "A file that says where it lies."),
    ORO_DOUBLE(part_options, feather, "0", .min = "0", .unit = "m", .slider = "0 1000",
               .doc = "How far within its outline it takes to replace the earlier parts. The grid "
                      "then becomes as fine as this part's."),
};

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_RASTER,
               .doc = "The heights, with voids filled; or the mask, or the colors."),
    ORO_OUTPUT("valid", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 where the file has a height, and 0 in its voids."),
    ORO_FILE(read_options, file, NULL, .flags = ORO_MAY_BE_PATTERN,
             .doc =
                 "A GeoTIFF, PNG, EXR, SRTM, ESRI ASCII, raw or other raster file; or tiles, with "
                 "%x and %y for their numbers. Not needed if there are parts."),
    ORO_NUMBERS(read_options, range, NULL, .min_count = 2, .max_count = 2, .min = "-1e30",
                .max = "1e30", .unit = "m",
                .doc = "The heights that 0 and full scale stand for; the full scale of floats is "
                       "1. Without it, the file's own meters or recorded range; a picture "
                       "that has none is a mask, from 0 to 1."),
    ORO_DOUBLE(read_options, spacing, NULL, .above = "0", .unit = "m", .slider = "0.5 100",
               .doc = "The distance between samples, which are then taken one to one. Without "
                      "it, the file's own scale, or else the file spans the world's width."),
    ORO_DOUBLE(read_options, size, NULL, .above = "0", .unit = "m", .slider = "500 50000",
               .doc = "In place of \"spacing\": the width that the file spans."),
    ORO_NUMBERS(read_options, origin, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "Where its north-west sample lies, in place of the world's origin or its "
                       "place on Earth."),
    ORO_NUMBERS(read_options, samples, NULL, .flags = ORO_WHOLE_NUMBERS, .min_count = 1,
                .max_count = 2, .min = "2", .max = "16777216",
                .doc = "The width and height of a headerless file. Without it, a square."),
    ORO_CHOICE(read_options, byte_order, NULL, "little big",
               .doc = "The byte order of a headerless file. Without it, little, and a file that "
                      "would then be noise is refused."),
    ORO_CHOICE(read_options, encoding, "none", "none terrain-rgb terrarium gsi",
               .doc = "How the colors of a web map tile stand for heights."),
    ORO_TEXT(read_options, channel, "gray",
             .doc = "What to take from a file that holds several things: gray, r, g, b or a, a "
                    "band's number, or the name of a band, an EXR channel or a netCDF variable."),
    ORO_CHOICE(read_options, as, "height", "height mask color",
               .doc = "A mask is read as 0 to 1, and colors as layers. Both are stretched over the "
                      "whole world, unless they have a place in it."),
    ORO_CHOICE(read_options, height_unit, NULL, HEIGHT_UNITS,
               .doc = "The unit of the file's heights, whatever it says itself."),
    {.name = "void",
     .role = ORO_ROLE_DOUBLE,
     .offset = offsetof(read_options, void_value),
     .doc = "A stored value that marks a void, besides any that the file declares."},
    ORO_DOUBLE(read_options, void_height, NULL, .unit = "m", .slider = "-100 100",
               .doc = "The height of all voids. Without it, those beyond a shore are the sea, and "
                      "the rest are filled smoothly from their rims."),
    ORO_DOUBLE(read_options, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m",
               .slider = "-100 100",
               .doc = "The height of a void that reaches from the map's edge to a shore."),
    ORO_NUMBERS(read_options, bounds, NULL, .min_count = 4, .max_count = 4, .min = "-1e12",
                .max = "1e12",
                .doc = "West, south, east and north, in degrees or in the file's own coordinates. "
                       "Only that much is read."),
    ORO_DOUBLE(read_options, angle, "0", .min = "-360", .max = "360", .unit = "degrees",
               .slider = "-180 180",
               .doc = "Turns the cut clockwise about its middle, so that this bearing points up. "
                      "Without \"bounds\", the cut is the largest that fits in the file."),
    ORO_DOUBLE(read_options, feather, "0", .min = "0", .unit = "m", .slider = "0 1000",
               .doc = "How far within the survey's outline \"valid\" takes to rise to 1, for "
                      "mixing it into other ground."),
    ORO_NUMBERS(read_options, tiles, NULL, .flags = ORO_WHOLE_NUMBERS, .min_count = 4,
                .max_count = 4, .min = "-1e9", .max = "1e9",
                .doc =
                    "%x and %y of the north-west tile, and of the south-east one. Without it, all "
                    "from 0 or 1 on, eastward and southward."),
    ORO_CHOICE(read_options, edges, NULL, "shared abutting",
               .doc = "Whether neighboring tiles both hold the samples of their edge. Without it, "
                      "those of an odd size do."),
    ORO_INT(read_options, epsg, NULL, .min = "1", .max = "999999",
            .doc =
                "The EPSG code of the file's coordinate system, if it names none or a wrong one."),
    ORO_BOOL(read_options, overshoot, "false",
             .doc = "Whether resampling may pass beyond the samples on either side, which keeps "
                    "peaks round but digs ditches along coasts."),
    ORO_CHILDREN(read_options, part, part_options, part_attrs,
                 .doc = "A further tile. All are joined on the grid of the first before voids are "
                        "filled; where they overlap, the later wins."),
};

static void check_choices(const read_options *o, oro_node *node)
{
    const bool has_channel = strcasecmp(o->channel, "gray") != 0;
    if (!o->file && o->part.count == 0)
        oro_fail(node, "\"file\" is missing; give it, or <part file=\"...\"/> children");
    if (oro_given(o->spacing) && oro_given(o->size))
        oro_fail(node, "\"spacing\" and \"size\" both set the scale; give one of them");
    if (o->encoding && (o->range.count > 0 || has_channel || o->as != AS_HEIGHT))
        oro_fail(node, "\"encoding\" gives meters from all three colors, so it goes with no "
                       "\"range\", \"channel\" or \"as\"");
    if (o->height_unit != ORO_ABSENT && (o->range.count > 0 || o->encoding || o->as != AS_HEIGHT))
        oro_fail(node, "\"height-unit\" says what the stored values are in, so it goes with no "
                       "\"range\", \"encoding\" or \"as\"");
    if (o->as == AS_COLOR && has_channel)
        oro_fail(node, "as=\"color\" takes all channels; remove \"channel\"");
    const double *b = o->bounds.values;
    if (o->bounds.count > 0 &&
        !(b[1] < b[3] && (b[0] < b[2] || (are_degrees(b) && b[0] - b[2] > 180))))
        oro_fail(node, "\"bounds\" is \"WEST SOUTH EAST NORTH\", such as \"7.2 43.6 7.5 43.9\"");
    if ((o->tiles.count > 0 || o->edges != ORO_ABSENT) && !is_tile_pattern(o->file))
        oro_fail(node, "\"tiles\" and \"edges\" are for a \"file\" with %%x and %%y in its name");
}

static void describe_outputs(const reader *r, oro_node *node)
{
    static const char *const colors[] = {"r", "g", "b", "a"};
    const int32_t as = r->mosaics->is_mask ? AS_MASK : r->options.as;
    oro_port *out = node->out[HEIGHT];
    out->type = as == AS_COLOR ? ORO_LAYERS : ORO_HEIGHTMAP;
    out->kind = as == AS_COLOR ? ORO_KIND_COLOR : as == AS_MASK ? ORO_KIND_MASK : ORO_KIND_HEIGHT;
    out->channels = r->channels;
    out->names = as == AS_COLOR ? colors : NULL;
    out->resampling = r->options.overshoot ? 0 : ORO_RESAMPLE_MONOTONE;
    if (r->layout.is_in_frame) {
        node->out[VALID]->resampling = ORO_RESAMPLE_ZERO_OUTSIDE;
        out->resampling |= r->void_value == 0 ? ORO_RESAMPLE_ZERO_OUTSIDE : 0;
    }
}

static void warn_of_terraces(oro_node *node, const read_options *o, const mosaic *m)
{
    const double levels = m->whole.full_scale;
    if (o->as == AS_HEIGHT && !m->is_mask && !o->encoding && levels > 0 && levels <= UINT8_MAX)
        oro_warn(node,
                 "\"%s\" has 8 bits or fewer, so its slopes will be terraced; save it with 16, or "
                 "blur it",
                 m->whole.path);
}

static void read_prepare(void *self, oro_node *node)
{
    reader *r = self;
    const read_options *o = &r->options;
    check_choices(o, node);
    probe_mosaic(node, o, o->as == AS_COLOR, r->mosaics);
    r->channels = o->as == AS_COLOR ? 3 + r->mosaics->whole.has_alpha : 1;
    for (int32_t c = 1; c < r->channels; c++)
        probe_mosaic(node, o, c + 1, &r->mosaics[c]);

    r->layout = lay_out(node, o, r->mosaics);
    warn_of_terraces(node, o, r->mosaics);
    for (int32_t c = 0; c < r->channels; c++) {
        if (r->layout.kept.width > 0)
            cut_mosaic(node, &r->mosaics[c], r->layout.kept);
        node->memory += mosaic_memory(&r->mosaics[c], r->layout.is_reprojected);
    }
    node->memory_advice = "give \"bounds\", or a smaller file";
    /* On a map, what a mask leaves out is not masked. */
    const bool is_empty_in_voids = o->as == AS_COLOR || (o->as == AS_MASK && r->layout.is_in_frame);
    r->void_value = is_empty_in_voids && !oro_given(o->void_height) ? 0 : o->void_height;
    describe_outputs(r, node);
}

static void read_build(void *self, oro_node *node)
{
    reader *r = self;
    for (int32_t c = 0; c < r->channels; c++)
        load_mosaic(node, &r->options, r->void_value, &r->mosaics[c]);
    for (int32_t c = 0; r->layout.is_reprojected && c < r->channels; c++)
        hold_part(node, &r->mosaics[c].joined);
    finish_layout(node, &r->options, r->mosaics, &r->layout);
}

static void fill_channel(const reader *r, oro_node *node, const mosaic *m, oro_rect rect,
                         const oro_view *into)
{
    laid_values(node, &r->layout, m, rect, into);
    const bool has_corners = r->layout.is_reprojected && oro_given(r->void_value);
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        apply_scale(m->joined.scale, row, rect.width);
        for (int32_t x = 0; has_corners && x < rect.width; x++)
            if (!is_within(warped(&r->layout.warp, rect.x + x, rect.y + y), m->whole.width,
                           m->whole.height))
                row[x] = (float)r->void_value;
        if (r->options.as != AS_HEIGHT || m->is_mask)
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = row[x] < 0 ? 0 : row[x] > 1 ? 1 : row[x];
    }
}

static void read_block(const void *self, const oro_block *block)
{
    const reader *r = self;
    oro_node *node = block->node;
    const oro_view *out = &block->out[HEIGHT];
    for (int32_t c = 0; node->out[HEIGHT]->wanted && c < r->channels; c++)
        fill_channel(r, node, &r->mosaics[c], block->rect,
                     &(oro_view){oro_view_row(out, c, 0), out->stride, 0});
    if (node->out[VALID]->wanted)
        laid_validity(&r->layout, r->mosaics, block->rect, &block->out[VALID]);
}

const oro_node_type read_node =
    ORO_NODE(reader, attrs, .name = "read", .prepare = read_prepare, .build = read_build,
             .block = read_block,
             .doc = "Imports a heightmap, a mask or colors from a file, or from several tiles. Its "
                    "north-west sample lies at "
                    "the world's origin, unless \"origin\" moves it or <world like> gives it a "
                    "place on Earth. Voids become sea, or are filled smoothly.",
             .example = "<read id=\"ground\" file=\"heights.png\" range=\"0 900\" size=\"8192\"/>\n"
                        "<preview in=\"ground\" file=\"example.png\"/>");

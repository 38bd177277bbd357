/* Reads a heightmap or a mask from a file, and lays it in the world. */
#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "files/codecs/source.h"
#include "files/read/stretch.h"

typedef struct {
    const char *file;
    oro_numbers range, samples;
    double spacing, size;
    int32_t byte_order, encoding, channel, as;

    survey survey;
    stretch stretch;
    double low, rise, full_scale; /* a stored value v is low + rise * v / full_scale meters */
} reader;

enum { AS_HEIGHT, AS_MASK };
enum { HEIGHT, VALID };

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The heights, with voids filled."),
    ORO_OUTPUT("valid", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 where the file has a height, and 0 in its voids."),
    ORO_FILE(reader, file, NULL, .flags = ORO_REQUIRED,
             .doc = "A PNG, GeoTIFF, EXR, SRTM, ESRI ASCII, R16 or R32 file."),
    ORO_NUMBERS(reader, range, NULL, .min_count = 2, .max_count = 2, .min = "-1e30", .max = "1e30",
                .unit = "m",
                .doc = "The heights that 0 and full scale stand for; the full scale of floats is "
                       "1. Without it, the file's own meters or recorded range."),
    ORO_DOUBLE(reader, spacing, NULL, .above = "0", .unit = "m",
               .doc = "The distance between samples, which are then taken one to one. Without "
                      "it, the file's own scale, or else the file spans the world's width."),
    ORO_DOUBLE(reader, size, NULL, .above = "0", .unit = "m",
               .doc = "In place of \"spacing\": the width that the file spans."),
    ORO_NUMBERS(reader, samples, NULL, .flags = ORO_WHOLE_NUMBERS, .min_count = 1, .max_count = 2,
                .min = "2", .max = "16777216",
                .doc = "The width and height of a headerless file. Without it, a square."),
    ORO_CHOICE(reader, byte_order, "little", "little big",
               .doc = "The byte order of a headerless file."),
    ORO_CHOICE(reader, encoding, "none", "none terrain-rgb terrarium",
               .doc = "How the colors of a web map tile stand for heights."),
    ORO_CHOICE(reader, channel, "gray", "gray r g b a",
               .doc = "The channel to take from a color image."),
    ORO_CHOICE(reader, as, "height", "height mask",
               .doc = "A mask is read as 0 to 1, and stretched over the whole world."),
};

static bool has_own_spacing(const reader *r)
{
    return oro_given(r->spacing) || oro_given(r->size);
}

static void check_choices(const reader *r, oro_node *node)
{
    if (oro_given(r->spacing) && oro_given(r->size))
        oro_fail(node, "\"spacing\" and \"size\" both set the scale; give one of them");
    if (r->encoding && (r->range.count > 0 || r->channel || r->as == AS_MASK))
        oro_fail(node, "\"encoding\" gives meters from all three colors, so it goes with no "
                       "\"range\", \"channel\" or as=\"mask\"");
}

static void probe(reader *r, oro_node *node)
{
    const int64_t width = r->samples.count ? (int64_t)r->samples.values[0] : 0;
    const int64_t height = r->samples.count ? (int64_t)r->samples.values[r->samples.count - 1] : 0;
    oro_source *source = &r->survey.source;
    *source = (oro_source){.size = sizeof *source,
                           .type = ORO_HEIGHTMAP,
                           .path = r->file,
                           .stream = oro_open(node, r->file),
                           .width = width,
                           .height = height,
                           .channel = r->channel,
                           .encoding = r->encoding,
                           .big_endian = r->byte_order,
                           .overrides_spacing = has_own_spacing(r) || r->as == AS_MASK};
    const oro_codec *codec = r->survey.codec = oro_find_reader(node, r->file, ORO_HEIGHTMAP);
    codec->probe(node, source);
    oro_close(node, source->stream);
    node->memory_advice = "give a smaller file";

    set_source_size(node, source, source->width, source->height);
    if (width > 0 && (source->width != width || source->height != height))
        oro_fail(node,
                 "\"%s\" has %" PRId64 " x %" PRId64 " samples; remove \"samples\", which is for "
                 "headerless files, and use resample for another size",
                 r->file, source->width, source->height);
    if ((r->channel || r->encoding) && !source->honors_channel)
        oro_fail(node, "\"%s\" has no colors; remove \"%s\"", r->file,
                 r->channel ? "channel" : "encoding");
    if (!codec->region)
        node->memory = (uint64_t)(source->width * source->height) * sizeof(float);
}

static void choose_range(reader *r, oro_node *node)
{
    const oro_source *source = &r->survey.source;
    const bool is_height = r->as == AS_HEIGHT;
    r->rise = 1;
    r->full_scale = source->full_scale > 0 ? source->full_scale : 1;
    if (r->range.count > 0) {
        r->low = r->range.values[0];
        r->rise = r->range.values[1] - r->low;
    } else if (is_height && source->records_range) {
        r->low = source->low;
        r->rise = source->high - r->low;
    } else if (is_height && source->is_unitless) {
        oro_warn(node,
                 "\"%s\" does not say how high it is, so it is read as 0 to 1 m; give range=\"LOW "
                 "HIGH\"",
                 r->file);
    } else if (is_height) {
        r->full_scale = 1;
    }
    if (!(fabs(r->low) + fabs(r->rise) <= FLT_MAX))
        oro_fail(node, "\"%s\" records a range that no height can have; give \"range\"", r->file);
    if (is_height && !r->encoding && source->full_scale > 0 && source->full_scale <= UINT8_MAX)
        oro_warn(node,
                 "\"%s\" has 8 bits or fewer, so its slopes will be terraced; save it with 16, or "
                 "blur it",
                 r->file);
}

/* The meters between the file's columns and between its rows. */
static stretch cell_size(const reader *r, const oro_grid *world)
{
    const oro_source *source = &r->survey.source;
    const double columns = (double)(source->width - 1), rows = (double)(source->height - 1);
    if (has_own_spacing(r)) {
        const double spacing = oro_given(r->spacing) ? r->spacing : r->size / columns;
        return (stretch){spacing, spacing};
    }
    const double across = (double)(world->width - 1) / columns * world->spacing;
    if (r->as == AS_MASK)
        return (stretch){across, (double)(world->height - 1) / rows * world->spacing};
    if (source->spacing_x > 0 && source->spacing_y > 0)
        return (stretch){source->spacing_x, source->spacing_y};
    return (stretch){across, across};
}

/* A mask must reach the world's edge, whereas heights must not be made up past the file's. */
static int64_t stretched_count(const reader *r, oro_node *node, int64_t samples, double step)
{
    const double cells = (double)(samples - 1) / step;
    const double count = 1 + (r->as == AS_MASK ? ceil(cells - 1e-6) : floor(cells + 1e-6));
    if (!(count <= MOST_SAMPLES_A_SIDE))
        oro_fail(node,
                 "the cells of \"%s\" are so far from square that it would have over 2^24 samples "
                 "a side; give \"spacing\"",
                 r->file);
    return (int64_t)count;
}

/* The file's georeferencing has its first sample at world zero, and its own meters. */
static const oro_georef *placed_georef(oro_node *node, const oro_source *source, stretch cell)
{
    oro_georef *georef = oro_alloc(node, 1, sizeof *georef);
    *georef = *source->georef;
    georef->east_step *= source->spacing_x / cell.x;
    georef->north_step *= source->spacing_y / cell.y;
    georef->east -= node->grid.origin_x * georef->east_step;
    georef->north += node->grid.origin_y * georef->north_step;
    if (!isfinite(georef->east + georef->north + georef->east_step + georef->north_step))
        oro_fail(node, "\"%s\" cannot be placed on Earth at this spacing", source->path);
    return georef;
}

static void lay_out(reader *r, oro_node *node)
{
    const oro_source *source = &r->survey.source;
    stretch cell = cell_size(r, &node->grid);
    /* Resampling is not worth it to move the last row by a sliver of a cell. */
    const double drift = fabs(cell.y / cell.x - 1) * (double)source->height;
    if (drift < (r->as == AS_MASK ? 1e-6 : 0.1))
        cell.y = cell.x;
    const double spacing = cell.x < cell.y ? cell.x : cell.y;
    if (!(spacing > 0 && cell.x + cell.y <= 2e12))
        oro_fail(node, "the cells of \"%s\" would be %g by %g m; give \"spacing\"", r->file, cell.x,
                 cell.y);
    r->stretch = (stretch){spacing / cell.x, spacing / cell.y};
    node->grid.width = stretched_count(r, node, source->width, r->stretch.x);
    node->grid.height = stretched_count(r, node, source->height, r->stretch.y);
    node->grid.spacing = spacing;
    node->grid.margin = 0;
    if (source->georef && r->as == AS_HEIGHT)
        node->out[HEIGHT]->georef = node->out[VALID]->georef = placed_georef(node, source, cell);
}

static void read_prepare(void *self, oro_node *node)
{
    reader *r = self;
    check_choices(r, node);
    probe(r, node);
    choose_range(r, node);
    lay_out(r, node);
    if (r->as == AS_MASK)
        node->out[HEIGHT]->kind = ORO_KIND_MASK;
}

static void read_build(void *self, oro_node *node)
{
    load_survey(node, &((reader *)self)->survey);
}

static void scale_row(const reader *r, float *row, int32_t count)
{
    const double low = r->low, rise = r->rise, full_scale = r->full_scale;
    if (low != 0 || rise != full_scale)
        for (int32_t x = 0; x < count; x++)
            row[x] = (float)(low + rise * row[x] / full_scale);
    if (r->as == AS_MASK)
        for (int32_t x = 0; x < count; x++)
            row[x] = row[x] < 0 ? 0 : row[x] > 1 ? 1 : row[x];
}

static void read_block(const void *self, const oro_block *block)
{
    const reader *r = self;
    oro_node *node = block->node;
    if (node->out[HEIGHT]->wanted) {
        stretched_values(node, &r->survey, r->stretch, block->rect, &block->out[HEIGHT]);
        for (int32_t y = 0; y < block->rect.height; y++)
            scale_row(r, oro_view_row(&block->out[HEIGHT], 0, y), block->rect.width);
    }
    if (node->out[VALID]->wanted)
        stretched_validity(&r->survey, r->stretch, block->rect, &block->out[VALID]);
}

const oro_node_type read_node = ORO_NODE(
    reader, attrs, .name = "read", .prepare = read_prepare, .build = read_build,
    .block = read_block,
    .doc = "Reads a heightmap or a painted mask from a file. Its north-west sample lies at "
           "the world's origin, unless \"origin\" moves it. Voids are filled smoothly.",
    .example = "<read id=\"ground\" file=\"heights.png\" range=\"0 900\" size=\"8192\"/>\n"
               "<preview in=\"ground\" file=\"example.png\"/>");

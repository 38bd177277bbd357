#include "files/write/rasters.h"

#include <math.h>
#include <string.h>

#include "common/counts.h"
#include "common/earth.h"
#include "files/write/kinds.h"
#include "files/write/names.h"

void take_range(oro_node *node, raster_files *files, oro_numbers range)
{
    if (range.count == 0)
        return;
    files->has_range = true;
    files->low = range.values[0];
    files->high = range.values[1];
    if (files->low >= files->high)
        oro_fail(node, "\"range\" is \"LOW HIGH\", and %g is not below %g", files->low,
                 files->high);
}

static int64_t tiles_along(const raster_files *files, int64_t samples)
{
    return files->tile ? parts_of(files->abutting ? samples : samples - 1, tile_step(files)) : 1;
}

/* Layers past the first four go to NAME_1.png, NAME_2.png and so on. */
static const char *group_pattern(oro_node *node, const raster_files *files, int32_t group)
{
    if (group == 0 || files->group_size == 1)
        return files->pattern;
    const char *dot = strrchr(files->pattern, '.');
    return oro_format(node, "%.*s_%d%s", (int)(dot - files->pattern), files->pattern, group, dot);
}

/* No format that has a .prj file can hold a turn. A map in feet must say that its heights are not.
 */
static const char *projection_of(oro_node *node, const oro_georef *georef, const oro_codec *codec)
{
    if (!georef || !georef->wkt || georef->turn != 0 || !(codec->flags & ORO_CODEC_NEEDS_PRJ))
        return NULL;
    const bool is_in_feet = !georef->in_degrees && fabs(georef->east_step * FOOT - 1) < 1e-3;
    if (!is_in_feet || strstr(georef->wkt, "VERT"))
        return georef->wkt;
    return oro_format(node,
                      "%s,VERTCS[\"Unknown\",VDATUM[\"Unknown\"],PARAMETER[\"Vertical_Shift\",0.0],"
                      "PARAMETER[\"Direction\",1.0],UNIT[\"Meter\",1.0]]",
                      georef->wkt);
}

static void declare_files(oro_node *node, raster_files *files)
{
    const oro_port *port = node->in[files->input];
    const int64_t tiles = files->columns * files->rows;
    const char *const *layers = files->layer_names ? files->layer_names : port->names;
    const uint32_t use = files->tile ? ORO_WRITES_TILE : ORO_WRITES;
    check_file_count(node, files->pattern, (double)tiles * files->groups);
    files->names = oro_alloc(node, tiles * files->groups, sizeof *files->names);
    for (int32_t group = 0; group < files->groups; group++) {
        const char *pattern = group_pattern(node, files, group);
        for (int64_t tile = 0; tile < tiles; tile++) {
            const int64_t row = tile / files->columns;
            const name_parts parts = {.column = tile % files->columns,
                                      .row = files->tiles_from_south ? files->rows - 1 - row : row,
                                      .layer = port->type == ORO_LAYERS ? layers[group] : ""};
            const char *name = expand_name(node, pattern, parts);
            files->names[tile * files->groups + group] = name;
            oro_declare_file(node, name, use);
            if (files->has_headers)
                oro_declare_file(node, header_name(node, files, name), use);
            if (files->projection)
                oro_declare_file(node, with_extension(node, name, "prj"), use);
        }
    }
}

static void check_pattern(oro_node *node, const raster_files *files, bool has_layers)
{
    const char *pattern = files->pattern;
    check_placeholders(node, pattern,
                       files->tile ? (has_layers ? "xyn" : "xy") : (has_layers ? "n" : ""));
    if (files->tile && !(has_placeholder(pattern, 'x') && has_placeholder(pattern, 'y')))
        oro_fail(node, "with \"tile\", \"%s\" needs both %%x and %%y, as in \"height_%%x_%%y.png\"",
                 pattern);
}

void plan_rasters(oro_node *node, raster_files *files)
{
    oro_port *port = node->in[files->input];
    check_pattern(node, files, port->type == ORO_LAYERS);
    const bool by_layer = has_placeholder(files->pattern, 'n');
    files->type = by_layer                           ? ORO_HEIGHTMAP
                  : files->encoding || files->as_red ? ORO_LAYERS
                                                     : port->type;
    files->codec = oro_find_writer(node, files->pattern, files->type);
    const bool is_rgba = files->codec->flags & ORO_CODEC_RGBA;
    if (files->encoding && (port->type != ORO_HEIGHTMAP || !is_rgba || files->has_range))
        oro_fail(node, "\"encoding\" is for a heightmap written as PNG, with no \"range\"");
    if (files->bits == 8 && !is_rgba)
        oro_fail(node, "%s has no 8-bit form; remove \"bits\"", files->codec->name);
    if (files->valid && !(files->codec->flags & ORO_CODEC_MARKS_VOIDS))
        oro_fail(node, "%s cannot mark voids; write .tif, .asc, .exr or .r32, or remove \"valid\"",
                 files->codec->name);

    files->stores_range = files->codec->flags & ORO_CODEC_NEEDS_RANGE && !files->encoding;
    files->has_headers = files->codec->flags & ORO_CODEC_NEEDS_HDR && files->header_ending;
    files->projection = projection_of(node, port->georef, files->codec);
    files->group_size = by_layer ? 1 : is_rgba ? 4 : port->channels;
    files->groups = (int32_t)parts_of(port->channels, files->group_size);
    files->columns = tiles_along(files, port->grid.width);
    files->rows = tiles_along(files, port->grid.height);
    if (files->stores_range && !files->has_range && !has_own_range(port->kind))
        port->needs_range = 1;
    declare_files(node, files);
}

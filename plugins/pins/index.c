#include "pins/index.h"

#include <math.h>

enum { FORMAT_VERSION = 1, MOST_CHANNELS = 4096, LONGEST_SIDE = 1 << 24 };

static const char signature[8] = {'\x89', 'O', 'R', 'O', 'P', 'I', 'N', '\n'};

const char *next_name(oro_node *node, const char **names)
{
    const size_t length = strcspn(*names, " ");
    const char *name = oro_format(node, "%.*s", (int)length, *names);
    *names += length + strspn(*names + length, " ");
    return name;
}

int32_t last_level(const oro_grid *grid)
{
    int32_t level = 0;
    while (((grid->width - 1) | (grid->height - 1)) >> level)
        level++;
    return level;
}

oro_rect tile_at(const oro_grid *grid, int64_t x, int64_t y)
{
    return (oro_rect){x, y, (int32_t)oro_clampi(grid->width - x, 1, TILE),
                      (int32_t)oro_clampi(grid->height - y, 1, TILE)};
}

static int64_t tiles_along(int64_t samples)
{
    return (samples + TILE - 1) / TILE;
}

piece piece_of_tile(const pinned_output *raster, int32_t level, oro_rect tile)
{
    int64_t samples = 0, tiles = 0;
    for (int32_t finer = 0; finer < level; finer++) {
        const oro_grid grid = oro_grid_on_level(raster->grid, finer);
        samples += grid.width * grid.height;
        tiles += tiles_along(grid.width) * tiles_along(grid.height);
    }
    const int64_t width = oro_grid_on_level(raster->grid, level).width;
    samples += tile.y * width + tile.x * tile.height;
    tiles += tile.y / TILE * tiles_along(width) + tile.x / TILE;
    const int64_t sample_size = raster->port.channels * (int64_t)sizeof(float);
    return (piece){raster->contents.offset + samples * sample_size + tiles * CHECKSUM_SIZE,
                   sample_size * tile.width * tile.height};
}

static void pass_grid(record *r, oro_grid *grid)
{
    PASS(r, grid->width);
    PASS(r, grid->height);
    PASS(r, grid->spacing);
    PASS(r, grid->origin_x);
    PASS(r, grid->origin_y);
    require_intact(r->file, grid->width >= 2 && grid->width <= LONGEST_SIDE && grid->height >= 2 &&
                                grid->height <= LONGEST_SIDE && grid->spacing > 0 &&
                                isfinite(grid->spacing + grid->origin_x + grid->origin_y));
}

static const oro_georef *pass_georef(record *r, const oro_georef *given)
{
    uint8_t is_there = given != NULL;
    PASS(r, is_there);
    if (!is_there)
        return NULL;
    /* A plugin's may be shorter than ours. */
    oro_georef *georef = oro_alloc(r->file->node, 1, sizeof *georef);
    if (given)
        memcpy(georef, given, given->size < sizeof *georef ? given->size : sizeof *georef);
    georef->size = sizeof *georef;
    double *const numbers[] = {&georef->east, &georef->north, &georef->east_step,
                               &georef->north_step, &georef->turn};
    int32_t *const codes[] = {&georef->epsg, &georef->height_epsg, &georef->in_degrees,
                              &georef->is_moved, &georef->key_count};
    for (size_t i = 0; i < ORO_COUNT(numbers); i++) {
        PASS(r, *numbers[i]);
        require_intact(r->file, isfinite(*numbers[i]));
    }
    for (size_t i = 0; i < ORO_COUNT(codes); i++)
        PASS(r, *codes[i]);
    PASS(r, georef->key_number_count);
    georef->keys = pass_array(r, georef->keys, georef->key_count, 1, sizeof(uint16_t));
    georef->key_numbers =
        pass_array(r, georef->key_numbers, georef->key_number_count, 1, sizeof(double));
    georef->key_count = georef->keys ? georef->key_count : 0;
    georef->key_number_count = georef->key_numbers ? georef->key_number_count : 0;
    georef->key_text = pass_text(r, georef->key_text);
    georef->wkt = pass_text(r, georef->wkt);
    return georef;
}

static bool has_fitting_channels(const oro_port *port)
{
    if (port->type != ORO_LAYERS)
        return port->channels == (port->type == ORO_HEIGHTMAP);
    const bool has_three = port->kind == ORO_KIND_COLOR || port->kind == ORO_KIND_NORMAL;
    return port->channels >= (has_three ? 3 : 1) && port->channels <= MOST_CHANNELS;
}

static void pass_output(record *r, pinned_output *output)
{
    oro_port *port = &output->port;
    output->name = pass_text(r, output->name);
    PASS(r, port->type);
    PASS(r, port->kind);
    PASS(r, port->resampling);
    PASS(r, port->extent);
    int32_t *const counts[] = {&port->channels, &port->tile_columns, &port->tile_rows,
                               &port->levels};
    for (size_t i = 0; i < ORO_COUNT(counts); i++) {
        PASS(r, *counts[i]);
        require_intact(r->file, *counts[i] >= 0);
    }
    require_intact(r->file, output->name && !(port->type & (port->type - 1)) &&
                                port->kind <= ORO_KIND_MEASURE && has_fitting_channels(port));
    if (port->type)
        pass_grid(r, &output->grid);
    if (port->type == ORO_LAYERS) {
        const char **names = pass_list(r, port->names, port->channels, sizeof *names);
        for (int32_t c = 0; c < port->channels; c++)
            names[c] = pass_text(r, names[c]);
        port->names = names;
        port->colors = pass_array(r, port->colors, port->channels, 4, sizeof(float));
    }
    PASS(r, output->is_frame);
    port->georef = pass_georef(r, port->georef);
    PASS(r, output->contents.offset);
    PASS(r, output->contents.size);
    require_intact(r->file,
                   output->contents.offset >= 0 &&
                       output->contents.offset <= oro_stream_size(r->file->node, r->file->stream));
}

static void pass_index(record *r, pin_index *index)
{
    index->id = pass_text(r, index->id);
    index->type = pass_text(r, index->type);
    require_intact(r->file, index->id && index->type);
    pass_grid(r, &index->world);
    PASS(r, index->count);
    index->outputs = pass_list(r, index->outputs, index->count, sizeof *index->outputs);
    for (int32_t i = 0; i < index->count; i++)
        pass_output(r, &index->outputs[i]);
}

void append_signature(const pin_file *file)
{
    uint32_t version = FORMAT_VERSION;
    order_bytes(&version, 1, sizeof version);
    oro_append(file->node, file->stream, signature, sizeof signature);
    oro_append(file->node, file->stream, &version, sizeof version);
}

void append_index(const pin_file *file, pin_index index)
{
    record contents = {.file = file}, end = {.file = file};
    pass_index(&contents, &index);
    piece where = append_record(&contents);
    PASS(&end, where.offset);
    PASS(&end, where.size);
    append_record(&end);
}

static void check_signature(const pin_file *file)
{
    char start[sizeof signature] = {0};
    uint32_t version = 0;
    oro_read_bytes(file->node, file->stream, 0, start, sizeof start);
    oro_read_bytes(file->node, file->stream, sizeof start, &version, sizeof version);
    order_bytes(&version, 1, sizeof version);
    if (memcmp(start, signature, sizeof start) != 0)
        oro_fail(file->node, "\"pinned\": %s is no file of \"orograph pin\"", file->path);
    require_intact(file, version > 0);
    if (version > FORMAT_VERSION)
        oro_fail(file->node,
                 "\"pinned\": %s has version %u, and this orograph reads version %d; upgrade it",
                 file->path, version, FORMAT_VERSION);
}

pin_index read_index(const pin_file *file)
{
    check_signature(file);
    const int64_t size = oro_stream_size(file->node, file->stream), end_size = 2 * sizeof(int64_t);
    record end = read_record(file, (piece){size - end_size - CHECKSUM_SIZE, end_size});
    piece where = {0, 0};
    PASS(&end, where.offset);
    PASS(&end, where.size);
    record contents = read_record(file, where);
    pin_index index = {0};
    pass_index(&contents, &index);
    return index;
}

/* Saves a node's outputs, which the host connects as its inputs. */
#include "pins/index.h"

#include <math.h>

enum { TILES_AT_ONCE = 4 };

static const oro_attr attrs[] = {
    ORO_TEXT(pin_names, file, NULL, .doc = "The file to write."),
    ORO_TEXT(pin_names, id, NULL, .doc = "The node's id."),
    ORO_TEXT(pin_names, type, NULL, .doc = "Its type."),
    ORO_TEXT(pin_names, outputs, NULL, .doc = "The names of its outputs."),
};

typedef struct {
    const pin_file *file;
    int32_t input, level;
    oro_grid grid;
    int64_t runs_across;
} raster_level;

static void prepare(void *self, oro_node *node)
{
    oro_declare_file(node, ((const pin_names *)self)->file, ORO_WRITES);
    for (int32_t i = 0; i < node->in_count; i++) {
        oro_port *in = node->in[i];
        if (!in->type)
            continue;
        in->grid = in->source;
        in->access = ORO_IN_BUILD;
        in->reach = INFINITY;
        /* Readers may ask for any level, and a node's own are not averages of its finest. */
        if (in->type & ORO_RASTER)
            in->other_levels = (2U << last_level(&in->source)) - 2;
    }
}

static void save_tiles(oro_node *node, void *context, int64_t run)
{
    const raster_level *level = context;
    const int32_t channels = node->in[level->input]->channels;
    oro_rect rect = tile_at(&level->grid, run % level->runs_across * TILES_AT_ONCE * TILE,
                            run / level->runs_across * TILE);
    rect.width = (int32_t)oro_clampi(level->grid.width - rect.x, 1, (int64_t)TILES_AT_ONCE * TILE);
    const oro_view samples =
        oro_read_level(node, level->input, level->level ? level->level : ORO_OWN_GRID, rect);
    oro_take_turn(node);
    for (int32_t x = 0; x < rect.width; x += TILE) {
        const oro_rect tile = tile_at(&level->grid, rect.x + x, rect.y);
        const oro_view packed = oro_scratch_view(node, channels, tile);
        oro_view_copy(packed, oro_view_at(samples, x, 0), channels, tile);
        order_bytes(packed.data, packed.plane * channels, sizeof(float));
        append_piece(level->file, packed.data, packed.plane * channels * (int64_t)sizeof(float));
    }
}

static piece save_raster(const pin_file *file, int32_t input)
{
    const oro_grid *finest = &file->node->in[input]->source;
    const piece start = {oro_stream_size(file->node, file->stream), 0};
    for (int32_t number = 0; number <= last_level(finest); number++) {
        raster_level level = {.file = file,
                              .input = input,
                              .level = number,
                              .grid = oro_grid_on_level(*finest, number)};
        level.runs_across = (level.grid.width - 1) / TILE / TILES_AT_ONCE + 1;
        oro_parallel(file->node, level.runs_across * ((level.grid.height - 1) / TILE + 1),
                     save_tiles, &level);
    }
    return start;
}

static piece save_geometry(const pin_file *file, const oro_port *port)
{
    record geometry = {.file = file};
    pass_geometry(&geometry, port->type, port->geometry);
    return append_record(&geometry);
}

static void build(void *self, oro_node *node)
{
    const pin_names *names = self;
    const pin_file file = {node, names->file, oro_create(node, names->file)};
    pinned_output *outputs = oro_alloc(node, node->in_count, sizeof *outputs);
    const char *output_names = names->outputs;
    append_signature(&file);
    for (int32_t i = 0; i < node->in_count; i++) {
        const oro_port *in = node->in[i];
        outputs[i] = (pinned_output){.name = next_name(node, &output_names),
                                     .port = *in,
                                     .grid = in->source,
                                     .is_frame = in->georef && in->georef == node->frame};
        if (in->type)
            outputs[i].contents =
                in->type & ORO_RASTER ? save_raster(&file, i) : save_geometry(&file, in);
    }
    append_index(&file, (pin_index){names->id, names->type, *node->world, node->in_count, outputs});
}

const oro_node_type pin_node = ORO_NODE(pin_names, attrs, .name = "(pin)", .prepare = prepare,
                                        .build = build, .doc = "Saves a node's outputs.");

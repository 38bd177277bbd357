/* Gives a node's outputs from its pin. The host adds that node's outputs to the table. */
#include "pins/index.h"

#include <math.h>
#include <stdlib.h>

/* Of a sample. */
static const double SLACK = 1e-6;

typedef struct {
    const char *file, *id, *type, *outputs; /* as in pin_names */
    pin_index index;
    const oro_grid *grid;        /* of its outputs; NULL if the file has none of them */
    int32_t count;               /* of its ports */
    const pinned_output **saved; /* by port; NULL where the file has none */
    oro_stream *stream;
} pinned;

static const oro_attr attrs[] = {
    ORO_TEXT(pinned, file, NULL, .doc = "The file to read."),
    ORO_TEXT(pinned, id, NULL, .doc = "The node's id."),
    ORO_TEXT(pinned, type, NULL, .doc = "Its type."),
    ORO_TEXT(pinned, outputs, NULL, .doc = "The names of its outputs."),
};

static void load_index(pinned *pin, oro_node *node)
{
    const pin_file file = {node, pin->file, oro_open_if_present(node, pin->file)};
    if (!file.stream)
        oro_fail(node,
                 "\"pinned\": there is no file %s; restore it, pin the node again, or remove the "
                 "attribute",
                 pin->file);
    pin->index = read_index(&file);
    oro_close(node, file.stream);
    if (strcmp(pin->index.id, pin->id) != 0 || strcmp(pin->index.type, pin->type) != 0)
        oro_fail(node,
                 "\"pinned\": %s is of another node, %s \"%s\"; pin this one again, or remove the "
                 "attribute",
                 pin->file, pin->index.type, pin->index.id);
}

/* Whether a grid spans all of another. */
static bool covers(const oro_grid *outer, const oro_grid *inner)
{
    const double slack = SLACK * outer->spacing;
    /* Other samples keep a world's shape only to the nearest row. */
    const double row = fmax(inner->spacing, outer->spacing);
    return !inner->margin && inner->origin_x >= outer->origin_x - slack &&
           inner->origin_y >= outer->origin_y - slack &&
           oro_grid_x(inner, inner->width - 1) <= oro_grid_x(outer, outer->width - 1) + slack &&
           oro_grid_y(inner, inner->height - 1) <
               oro_grid_y(outer, outer->height - 1) + row - slack;
}

static bool are_same(const oro_grid *a, const oro_grid *b)
{
    return a->width == b->width && a->height == b->height && a->spacing == b->spacing &&
           a->origin_x == b->origin_x && a->origin_y == b->origin_y;
}

/* A node has one grid, which is that of the first output that is found. */
static const pinned_output *find_output(pinned *pin, const char *name, uint32_t types)
{
    for (int32_t i = 0; i < pin->index.count; i++) {
        const pinned_output *one = &pin->index.outputs[i];
        if (strcmp(one->name, name) != 0 || !(one->port.type & types))
            continue;
        pin->grid = pin->grid ? pin->grid : &one->grid;
        return are_same(pin->grid, &one->grid) ? one : NULL;
    }
    return NULL;
}

/* The output as it was in this draft, if that was saved for a world of the same extent. On a level,
 * `world` may be the pin's own grid by now, so that goes by what level 0 has chosen. */
static const pinned_output *find_draft(pinned *pin, oro_node *node, const char *name,
                                       uint32_t types)
{
    const oro_grid *world = node->world, *then = &pin->index.world;
    const char *prefix = oro_format(node, "%s@", name);
    for (int32_t i = 0; node->is_draft && i < pin->index.count; i++) {
        const pinned_output *one = &pin->index.outputs[i];
        if (strncmp(one->name, prefix, strlen(prefix)) != 0)
            continue;
        if (node->level ? are_same(&one->grid, &node->finest)
                        : strtoll(one->name + strlen(prefix), NULL, 10) == world->width &&
                              covers(then, world) && covers(world, then))
            return find_output(pin, one->name, types);
    }
    return NULL;
}

static void describe_saved(const oro_node *node, oro_port *out, const pinned_output *saved)
{
    *out = saved->port;
    out->size = sizeof *out;
    out->georef = saved->is_frame && node->frame ? node->frame : out->georef;
    /* All of it is there, and it cannot follow a chunk. */
    out->extent =
        out->extent == ORO_EXTENT_FIXED || node->world->margin ? ORO_EXTENT_FIXED : ORO_EXTENT_GRID;
}

static void describe_absent(oro_node *node, oro_port *out, const char *file, const char *name)
{
    static const char *const one_name[] = {"none"};
    out->type &= ~(out->type - 1);
    out->channels = 1;
    out->names = one_name;
    out->refusal = oro_format(node, "%s holds no \"%s\"; pin the node again, or remove \"pinned\"",
                              file, name);
}

static void describe_outputs(pinned *pin, oro_node *node)
{
    pin->saved = oro_alloc(node, (int64_t)strlen(pin->outputs), sizeof(const pinned_output *));
    for (const char *names = pin->outputs; *names; pin->count++) {
        const char *name = next_name(node, &names);
        oro_port *out = node->out[pin->count];
        const pinned_output *saved = find_draft(pin, node, name, out->type);
        saved = pin->saved[pin->count] = saved ? saved : find_output(pin, name, out->type);
        if (saved)
            describe_saved(node, out, saved);
        else
            describe_absent(node, out, pin->file, name);
    }
}

static void refuse_rasters(const pinned *pin, oro_node *node)
{
    for (int32_t i = 0; i < pin->count; i++)
        if (pin->saved[i] && node->out[i]->type & ORO_RASTER)
            node->out[i]->refusal =
                oro_format(node,
                           "the world now reaches past the \"%s\" in %s; pin the node "
                           "again, or remove \"pinned\"",
                           pin->saved[i]->name, pin->file);
}

/* It leaves in `world` the grid onto which the host is to bring its rasters. */
static void prepare(void *self, oro_node *node)
{
    pinned *pin = self;
    load_index(pin, node);
    describe_outputs(pin, node);
    if (node->level || !pin->grid)
        return;
    node->grid = *pin->grid;
    const bool was_on_world = are_same(pin->grid, &pin->index.world);
    if (was_on_world && covers(pin->grid, node->world))
        return;
    if (was_on_world)
        refuse_rasters(pin, node);
    node->world = pin->grid;
}

/* A part of a tile that does not exist would have no file to go to. */
static bool keeps_to_its_tiles(const oro_mesh *mesh, const oro_port *port)
{
    bool all = true;
    for (int32_t i = 0; i < mesh->part_count; i++) {
        const int32_t at[] = {mesh->parts[i].column, mesh->parts[i].row, mesh->parts[i].level},
                      counts[] = {port->tile_columns, port->tile_rows, port->levels};
        for (size_t k = 0; k < ORO_COUNT(at); k++)
            all &= at[k] == 0 || (at[k] > 0 && at[k] < counts[k]);
    }
    return all;
}

static void build(void *self, oro_node *node)
{
    pinned *pin = self;
    const pin_file file = {node, pin->file, pin->stream = oro_open(node, pin->file)};
    bool gives_raster = false;
    for (int32_t i = 0; i < pin->count; i++) {
        oro_port *out = node->out[i];
        gives_raster |= out->wanted && out->type & ORO_RASTER;
        if (!out->wanted || !pin->saved[i] || out->type & ORO_RASTER)
            continue;
        record geometry = read_record(&file, pin->saved[i]->contents);
        out->geometry = pass_geometry(&geometry, out->type, NULL);
        require_intact(&file, out->type != ORO_MESH || keeps_to_its_tiles(out->geometry, out));
    }
    if (!gives_raster)
        oro_close(node, file.stream);
    else if (node->world->spacing < node->finest.spacing * (1 - SLACK))
        oro_warn(node,
                 "it was pinned with samples %g m apart, and is interpolated to the world's %g m; "
                 "pin it again for finer detail",
                 node->finest.spacing, node->world->spacing);
}

static void read_raster(const pinned *pin, const oro_block *block, int32_t port)
{
    const pin_file file = {block->node, pin->file, pin->stream};
    const pinned_output *raster = pin->saved[port];
    const int32_t level = (int32_t)oro_clampi(block->node->level, 0, last_level(&raster->grid));
    const oro_grid grid = oro_grid_on_level(raster->grid, level);
    const oro_rect rect = block->rect;
    const int32_t channels = raster->port.channels;
    float *samples =
        oro_scratch(block->node, (int64_t)channels * TILE * TILE + CHECKSUM_SIZE, sizeof *samples);
    for (int64_t y = rect.y; y < rect.y + rect.height; y += TILE - y % TILE)
        for (int64_t x = rect.x; x < rect.x + rect.width; x += TILE - x % TILE) {
            const oro_rect tile = tile_at(&grid, x - x % TILE, y - y % TILE);
            const oro_view stored = {samples, tile.width, (int64_t)tile.width * tile.height};
            const oro_rect shared = {
                .width = (int32_t)oro_clampi(rect.x + rect.width - x, 1, TILE - x % TILE),
                .height = (int32_t)oro_clampi(rect.y + rect.height - y, 1, TILE - y % TILE)};
            read_piece(&file, piece_of_tile(raster, level, tile), samples);
            order_bytes(samples, stored.plane * channels, sizeof *samples);
            oro_view_copy(oro_view_at(block->out[port], x - rect.x, y - rect.y),
                          oro_view_at(stored, x % TILE, y % TILE), channels, shared);
        }
}

static void fill_block(const void *self, const oro_block *block)
{
    const pinned *pin = self;
    for (int32_t i = 0; i < pin->count; i++)
        if (block->out[i].data && block->node->out[i]->wanted && pin->saved[i])
            read_raster(pin, block, i);
}

const oro_node_type pinned_node =
    ORO_NODE(pinned, attrs, .name = "(pinned)", .flags = ORO_LOCAL, .prepare = prepare,
             .build = build, .block = fill_block, .doc = "Gives a node's outputs from its pin.");

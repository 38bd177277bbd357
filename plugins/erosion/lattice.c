#include "erosion/lattice.h"

/* As oro_grid_on_shared_level counts an origin that rounding has left just short of a sample. */
#define SHORT_OF_A_SAMPLE (1.0 / 4096)

#define LEAST_SPACING 1e-3 /* meters */

void require_levels(oro_node *node)
{
    require_lattice(node);
    if (node->finest.spacing < LEAST_SPACING)
        oro_fail(node, "samples are %g m apart, and the least is %g m; use a coarser grid",
                 node->finest.spacing, LEAST_SPACING);
}

static int64_t first_sample(const oro_grid *grid, double origin)
{
    return grid->margin < ORO_ENDLESS
               ? 0
               : (int64_t)oro_floor(origin / grid->spacing + SHORT_OF_A_SAMPLE);
}

lattice lattice_of(const oro_node *node, int32_t level)
{
    const oro_grid grid =
        level == ORO_OWN_GRID ? node->grid : oro_grid_on_shared_level(node->finest, level);
    oro_rect rect = oro_grid_rect(&grid);
    rect.x = first_sample(&grid, grid.origin_x);
    rect.y = first_sample(&grid, grid.origin_y);
    return (lattice){level,
                     grid,
                     {.cell = grid.spacing,
                      .shift_x = grid.origin_x - (double)rect.x * grid.spacing,
                      .shift_y = grid.origin_y - (double)rect.y * grid.spacing,
                      .rect = rect}};
}

int32_t level_with_cells(const oro_node *node, double meters)
{
    int32_t level = 0;
    while (level < ORO_COARSEST_LEVEL && node->finest.spacing * (double)(1 << level) < meters)
        level++;
    return level;
}

double longer_side(const oro_node *node)
{
    const oro_grid *grid = &node->finest;
    const int64_t longer = grid->width > grid->height ? grid->width : grid->height;
    return oro_grid_length(grid, longer + 2 * grid->margin);
}

static oro_rect moved(oro_rect rect, int64_t x, int64_t y)
{
    return (oro_rect){rect.x + x, rect.y + y, rect.width, rect.height};
}

static oro_rect rect_on_grid(const lattice *on, oro_rect rect)
{
    return moved(rect, -on->all.rect.x, -on->all.rect.y);
}

patch own_patch(const oro_block *block, oro_view view)
{
    patch part = lattice_of(block->node, ORO_OWN_GRID).all;
    part.rect = moved(block->rect, part.rect.x, part.rect.y);
    part.view = view;
    return part;
}

oro_rect lattice_covering(const lattice *on, patch target)
{
    return oro_rect_grown(patch_covering(on->all, target).rect, 1, 1);
}

/* The samples within the given ones that are nearest to a rectangle's. */
static oro_rect clamped(oro_rect rect, int64_t west, int64_t north, int64_t east, int64_t south)
{
    const int64_t x = oro_clampi(rect.x, west, east), y = oro_clampi(rect.y, north, south);
    return (oro_rect){x, y, (int32_t)(oro_clampi(rect.x + rect.width - 1, west, east) - x + 1),
                      (int32_t)(oro_clampi(rect.y + rect.height - 1, north, south) - y + 1)};
}

oro_rect on_map(const lattice *on, oro_rect rect)
{
    const oro_rect all = on->all.rect;
    const int64_t margin = on->grid.margin;
    return clamped(rect, all.x - margin, all.y - margin, all.x + all.width - 1 + margin,
                   all.y + all.height - 1 + margin);
}

patch read_lattice(oro_node *node, int32_t input, const lattice *on, oro_rect rect)
{
    patch read = lattice_part(on, rect);
    read.view = oro_read_level(node, input, on->level, rect_on_grid(on, rect));
    return read;
}

patch read_ground(oro_node *node, int32_t input, const lattice *on, oro_rect rect)
{
    /* What lies past the edge mirrors as much within it, whatever was asked for. */
    const oro_rect inner = on_map(on, rect);
    const oro_rect wide =
        oro_rect_grown(rect, rect.width - inner.width, rect.height - inner.height);
    return patch_part(patch_extended(node, read_lattice(node, input, on, wide), &on->grid,
                                     rect_on_grid(on, wide)),
                      rect);
}

patch patch_blur(oro_node *node, patch from, double meters, patch model)
{
    return patch_filter(node, patch_filter(node, from, patch_around(model, meters, 0)), model);
}

static int64_t tile_of(int64_t sample, int32_t side)
{
    return sample / side - (sample % side < 0);
}

oro_rect tiles_within(const lattice *on, int32_t side, oro_rect rect)
{
    rect = on_map(on, rect);
    const int64_t x = tile_of(rect.x, side), y = tile_of(rect.y, side);
    return (oro_rect){x, y, (int32_t)(tile_of(rect.x + rect.width - 1, side) - x + 1),
                      (int32_t)(tile_of(rect.y + rect.height - 1, side) - y + 1)};
}

oro_rect rect_of_tile(const lattice *on, int32_t side, oro_tile_id id)
{
    return on_map(on, (oro_rect){id.x * side, id.y * side, side, side});
}

typedef struct {
    const void *self;
    const tiling *kind;
    const lattice *on;
} request;

static oro_bytes make_tile(oro_node *node, const void *context, oro_tile_id id)
{
    const request *asked = context;
    const tiling *kind = asked->kind;
    const oro_rect rect = rect_of_tile(asked->on, kind->side, id);
    const oro_view tile = oro_scratch_view(node, kind->planes, rect);
    patch *planes = oro_scratch(node, kind->planes, sizeof *planes);
    kind->work_out(node, asked->self, asked->on, rect, planes);
    for (int32_t i = 0; i < kind->planes; i++)
        oro_view_copy((oro_view){oro_view_row(&tile, i, 0), tile.stride, 0},
                      patch_part(planes[i], rect).view, 1, rect);
    return (oro_bytes){tile.data, (uint64_t)(tile.plane * kind->planes) * sizeof(float)};
}

/* Fills the part of `into` that has the samples `own`, or repeats them past the map's edge. */
static void copy_nearest(patch into, const float *samples, oro_rect own, oro_rect part)
{
    const int64_t west = oro_clampi(own.x - part.x, 0, part.width),
                  east = oro_clampi(own.x + own.width - part.x, 0, part.width);
    into = patch_part(into, part);
    for (int32_t y = 0; y < part.height; y++) {
        const float *from = samples + oro_clampi(part.y + y - own.y, 0, own.height - 1) * own.width;
        float *row = patch_row(&into, y);
        for (int64_t x = 0; x < west; x++)
            row[x] = from[0];
        for (int64_t x = west; x < east; x++)
            row[x] = from[part.x - own.x + x];
        for (int64_t x = east; x < part.width; x++)
            row[x] = from[own.width - 1];
    }
}

/* The part of `rect` that one of its `tiles` fills. Those on the rim also have all beyond. */
static oro_rect share_of(oro_rect rect, oro_rect tiles, int32_t x, int32_t y, oro_rect own)
{
    return clamped(rect, x ? own.x : INT64_MIN, y ? own.y : INT64_MIN,
                   x + 1 < tiles.width ? own.x + own.width - 1 : INT64_MAX,
                   y + 1 < tiles.height ? own.y + own.height - 1 : INT64_MAX);
}

void gather_tiles(oro_node *node, const void *self, const tiling *kind, const lattice *on,
                  oro_rect rect, patch *planes)
{
    for (int32_t i = 0; i < kind->planes; i++)
        planes[i] = patch_like(node, lattice_part(on, rect));
    const oro_rect tiles = tiles_within(on, kind->side, rect);
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t y = 0; y < tiles.height; y++)
        for (int32_t x = 0; x < tiles.width; x++) {
            const oro_tile_id id = {kind->purpose, on->level, tiles.x + x, tiles.y + y};
            const float *tile = oro_tile(node, id, make_tile, &(request){self, kind, on}).data;
            const oro_rect own = rect_of_tile(on, kind->side, id);
            for (int32_t i = 0; i < kind->planes; i++)
                copy_nearest(planes[i], tile + (int64_t)i * own.width * own.height, own,
                             share_of(rect, tiles, x, y, own));
            oro_scratch_rewind(node, mark);
        }
}

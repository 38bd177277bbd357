#include "erosion/lattice.h"
#include "common/tiles.h"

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

static sample_bounds bounds_of(const lattice *on)
{
    const oro_rect all = on->all.rect;
    const int64_t margin = on->grid.margin;
    return (sample_bounds){all.x - margin, all.y - margin, all.x + all.width - 1 + margin,
                           all.y + all.height - 1 + margin};
}

oro_rect on_map(const lattice *on, oro_rect rect)
{
    return nearest_within(bounds_of(on), rect);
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

static tile_layout layout_of(const lattice *on, int32_t side)
{
    return (tile_layout){side, 0, bounds_of(on)};
}

oro_rect tiles_within(const lattice *on, int32_t side, oro_rect rect)
{
    return tiles_over(layout_of(on, side), rect);
}

oro_rect rect_of_tile(const lattice *on, int32_t side, oro_tile_id id)
{
    return samples_of_tile(layout_of(on, side), id);
}

typedef struct {
    const void *self;
    const tiling *kind;
    const lattice *on;
} request;

static void make_planes(const void *self, oro_node *node, int32_t level, patch tile, patch *into)
{
    const request *asked = self;
    (void)level;
    asked->kind->work_out(node, asked->self, asked->on, tile.rect, into);
}

void gather_tiles(oro_node *node, const void *self, const tiling *kind, const lattice *on,
                  oro_rect rect, patch *planes)
{
    const request asked = {self, kind, on};
    const tiled_planes from = {kind->purpose, on->level, kind->planes, layout_of(on, kind->side),
                               make_planes,   &asked};
    read_tiled_planes(node, from, lattice_part(on, rect), planes);
}

#include "world/pyramid.h"

#define OCTAVE_CELLS 2.5 /* an octave's wavelength, in cells of its lattice */

int32_t first_lattice(double cell, double factor, const oro_grid *grid)
{
    int32_t number = 0;
    while (cell * oro_powi(factor, number) < FINEST_CELL * grid->spacing)
        number++;
    return number;
}

static int32_t level_for(const oro_port *input, double cell)
{
    int32_t level = 0;
    while (FINEST_CELL * input->finest.spacing * oro_powi(2, level + 1) <= cell)
        level++;
    return level;
}

bool has_level_for(const oro_port *input, double cell)
{
    return level_for(input, cell) <= ORO_COARSEST_LEVEL;
}

void ask_for_lattice(oro_port *input, double cell)
{
    input->other_levels |= 1u << level_for(input, cell);
}

patch read_under(oro_node *node, int32_t input, patch lattice)
{
    const int32_t level = level_for(node->in[input], lattice.cell);
    const oro_grid grid = oro_grid_on_shared_level(node->in[input]->finest, level);
    const double column = oro_floor(grid.origin_x / grid.spacing),
                 row = oro_floor(grid.origin_y / grid.spacing);
    const double shift_x = grid.origin_x - column * grid.spacing,
                 shift_y = grid.origin_y - row * grid.spacing;
    lattice.shift_x -= shift_x;
    lattice.shift_y -= shift_y;
    const oro_rect rect = patch_around(lattice, grid.spacing, 1).rect;
    const oro_rect on_grid = {rect.x - (int64_t)column, rect.y - (int64_t)row, rect.width,
                              rect.height};
    return (patch){grid.spacing, shift_x, shift_y, rect,
                   oro_read_level(node, input, level, on_grid)};
}

/* 0 0 lies in the middle of a tile, so that a world that stays near it needs one on each lattice.
 */
void pyramid_read(oro_node *node, pyramid from, int32_t number, patch lattice, patch *into)
{
    const tile_layout layout = {from.side, from.side / 2, NO_BOUNDS};
    read_tiled_planes(node, (tiled_planes){0, number, from.channels, layout, from.make, from.self},
                      lattice, into);
}

void pyramid_enlarge(oro_node *node, pyramid from, int32_t number, double cell, patch model,
                     patch *into)
{
    pyramid_read(node, from, number, patch_around(model, cell, 0), into);
    for (int32_t k = 0; k < from.channels; k++)
        into[k] = patch_filter(node, into[k], model);
}

patch pyramid_noise(oro_node *node, uint64_t seed, double coarsest, float gain, patch lattice)
{
    if (lattice.cell > coarsest)
        return patch_filled(node, lattice, 0);
    const int32_t octave = (int32_t)oro_round(oro_log2(coarsest / lattice.cell));
    const fbm shortest = {oro_hash(seed, octave), OCTAVE_CELLS * lattice.cell, 1, 1};
    const patch sum = patch_noise(node, shortest, lattice);
    if (octave == 0)
        return sum;
    const uint64_t mark = oro_scratch_mark(node);
    const patch around = patch_around(lattice, 2 * lattice.cell, 0);
    const patch longer =
        patch_filter(node, pyramid_noise(node, seed, coarsest, gain, around), lattice);
    const float height = (float)oro_powi(gain, octave);
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const float *rest = patch_row(&longer, y);
        float *restrict row = patch_row(&sum, y);
        for (int32_t x = 0; x < lattice.rect.width; x++)
            row[x] = rest[x] + height * row[x];
    }
    oro_scratch_rewind(node, mark);
    return sum;
}

void show_lattice(const oro_block *block, int32_t output, patch lattice, patch samples)
{
    oro_view_copy(block->out[output], patch_filter(block->node, lattice, samples).view, 1,
                  block->rect);
}

#include "common/patch.h"

/* Rounding must not give the chunks of one world different numbers for a sample. */
static double sample_at(double origin, double spacing)
{
    return oro_floor(oro_clamp(origin / spacing + 0x1p-12, -0x1p52, 0x1p52));
}

patch patch_on_grid(const oro_grid *grid, oro_rect rect, oro_view view)
{
    const double column = sample_at(grid->origin_x, grid->spacing),
                 row = sample_at(grid->origin_y, grid->spacing);
    rect.x += (int64_t)column;
    rect.y += (int64_t)row;
    return (patch){grid->spacing, grid->origin_x - column * grid->spacing,
                   grid->origin_y - row * grid->spacing, rect, view};
}

patch patch_of_block(const oro_block *block, oro_view view)
{
    return patch_on_grid(&block->node->grid, block->rect, view);
}

/* Point reflection, of the samples before `first` and after `last` among `count`. Each sample is a
 * run of `run` floats, and they lie `pitch` apart. */
static void reflect(float *z, int64_t pitch, int32_t run, int64_t first, int64_t last,
                    int64_t count)
{
    first = oro_clampi(first, 0, count - 1);
    last = oro_clampi(last, 0, count - 1);
    for (int64_t i = first > 0 ? 0 : last + 1; i < count; i = i + 1 == first ? last + 1 : i + 1) {
        const int64_t edge = oro_clampi(i, first, last),
                      mirror = oro_clampi(2 * edge - i, first, last);
        for (int32_t k = 0; k < run; k++)
            z[i * pitch + k] = z[edge * pitch + k] + (z[edge * pitch + k] - z[mirror * pitch + k]);
    }
}

patch patch_extended(oro_node *node, patch given, const oro_grid *grid, oro_rect rect)
{
    const int64_t margin = grid->margin;
    const int64_t west = -margin - rect.x, east = grid->width - 1 + margin - rect.x;
    const int64_t north = -margin - rect.y, south = grid->height - 1 + margin - rect.y;
    if (west <= 0 && north <= 0 && east >= rect.width - 1 && south >= rect.height - 1)
        return given;

    const patch ground = patch_like(node, given);
    oro_view_copy(ground.view, given.view, 1, rect);
    for (int32_t y = 0; y < rect.height; y++)
        reflect(patch_row(&ground, y), 1, 1, west, east, rect.width);
    reflect(ground.view.data, ground.view.stride, rect.width, north, south, rect.height);
    return ground;
}

patch patch_of_ground(const oro_block *block, int32_t input)
{
    oro_node *node = block->node;
    const int32_t halo = node->in[input]->halo;
    const patch inner = patch_of_block(block, block->in[input]);
    return patch_extended(node, patch_part(inner, oro_rect_grown(inner.rect, halo, halo)),
                          &node->grid, oro_rect_grown(block->rect, halo, halo));
}

patch patch_like(oro_node *node, patch model)
{
    model.view = oro_scratch_view(node, 1, model.rect);
    return model;
}

patch patch_filled(oro_node *node, patch model, float value)
{
    const patch p = patch_like(node, model);
    oro_view_fill(p.view, p.rect, value);
    return p;
}

bool patch_differs(patch p, float value)
{
    int32_t differs = 0;
    for (int32_t y = 0; y < p.rect.height && !differs; y++)
        for (int32_t x = 0; x < p.rect.width; x++)
            differs |= patch_row(&p, y)[x] != value;
    return differs;
}

patch patch_covering(patch lattice, patch target)
{
    const double cell = lattice.cell, reach = 2 * oro_max(cell, target.cell);
    target.shift_x -= lattice.shift_x;
    target.shift_y -= lattice.shift_y;
    const int64_t west = (int64_t)oro_floor((patch_x(&target, 0) - reach) / cell) + 1;
    const int64_t north = (int64_t)oro_floor((patch_y(&target, 0) - reach) / cell) + 1;
    const int64_t east =
        (int64_t)oro_floor((patch_x(&target, target.rect.width - 1) + reach) / cell);
    const int64_t south =
        (int64_t)oro_floor((patch_y(&target, target.rect.height - 1) + reach) / cell);
    lattice.rect =
        (oro_rect){west, north, (int32_t)(east - west + 1), (int32_t)(south - north + 1)};
    return lattice;
}

patch patch_around(patch target, double cell, int32_t margin)
{
    patch around = patch_covering((patch){.cell = cell}, target);
    around.rect = oro_rect_grown(around.rect, margin, margin);
    return around;
}

patch patch_slope(oro_node *node, patch ground)
{
    const patch inner = patch_part(ground, oro_rect_grown(ground.rect, -1, -1));
    const patch slope = patch_like(node, inner);
    const float per_cell = (float)(1 / ground.cell);
    for (int32_t y = 0; y < inner.rect.height; y++) {
        const float *z = patch_row(&inner, y);
        float *restrict row = patch_row(&slope, y);
        for (int32_t x = 0; x < inner.rect.width; x++)
            row[x] = gradient_length(gradient_at(z + x, inner.view.stride, per_cell));
    }
    return slope;
}

int32_t tile_count(oro_rect rect, int32_t side)
{
    return ((rect.width + side - 1) / side) * ((rect.height + side - 1) / side);
}

oro_rect tile_at(oro_rect rect, int32_t side, int32_t index)
{
    const int64_t columns = (rect.width + side - 1) / side, rows = (rect.height + side - 1) / side;
    const int64_t i = index % columns, j = index / columns;
    const int64_t vectors = whole_vectors(rect.width) / VECTOR,
                  east = oro_clampi(vectors * (i + 1) / columns * VECTOR, 0, rect.width);
    const int64_t west = vectors * i / columns * VECTOR, north = rect.height * j / rows;
    return (oro_rect){rect.x + west, rect.y + north, (int32_t)(east - west),
                      (int32_t)(rect.height * (j + 1) / rows - north)};
}

void require_lattice(oro_node *node)
{
    const oro_grid *grid = &node->grid;
    const double farthest = oro_max(fabs(grid->origin_x), fabs(grid->origin_y));
    if (!(grid->spacing >= 1e-6 && farthest <= 0x1p40 * grid->spacing))
        oro_fail(node,
                 "samples %g m apart are too close together to be told apart at this place; use a "
                 "coarser grid or an origin nearer to 0",
                 grid->spacing);
}

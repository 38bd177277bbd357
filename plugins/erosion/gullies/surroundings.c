#include "erosion/gullies/surroundings.h"

/* A quadratic B-spline, since straight blending shows its cells. `past` is from the first's edge.
 */
ORO_INLINE float spline(float a, float b, float c, float past)
{
    return b + 0.5f * ((a - b) * (1 - past) * (1 - past) + (c - b) * past * past);
}

/* Its whole part is the first of the spline's three samples. */
static double place_on(double position, double origin, const oro_grid *grid)
{
    return (position - origin) / grid->spacing - 0.5;
}

static double column_at(const far_view *afar, const oro_block *block, int32_t x)
{
    return place_on(oro_grid_x(&block->node->grid, block->rect.x + x), afar->grid.origin_x,
                    &afar->grid);
}

static double row_at(const far_view *afar, const oro_block *block, int32_t y)
{
    return place_on(oro_grid_y(&block->node->grid, block->rect.y + y), afar->grid.origin_y,
                    &afar->grid);
}

static void measure_coarse(const far_view *afar, oro_node *node, outlook look)
{
    const int32_t rim = look.ring + 1;
    const oro_view ground = oro_view_at(
        oro_read_level(node, 0, look.level, oro_rect_grown(afar->rect, rim, rim)), rim, rim);
    for (int32_t y = 0; y < afar->rect.height; y++)
        for (int32_t x = 0; x < afar->rect.width; x++) {
            const float *h = oro_view_row(&ground, 0, y) + x;
            const rise up = slope_around(look, h, ground.stride, true);
            const bounds found = bounds_around(look, h, ground.stride);
            const float measures[FAR_MEASURES] = {up.east, up.south, found.low, found.high};
            for (int32_t k = 0; k < FAR_MEASURES; k++)
                oro_view_row(&afar->coarse, k, y)[x] = measures[k];
        }
}

far_view look_far(const oro_block *block, outlook look)
{
    oro_node *node = block->node;
    const int32_t width = block->rect.width;
    far_view afar = {.grid = oro_grid_on_shared_level(node->in[0]->finest, look.level)};
    const double west = oro_floor(column_at(&afar, block, 0)),
                 north = oro_floor(row_at(&afar, block, 0));
    afar.rect = (oro_rect){(int64_t)west, (int64_t)north,
                           (int32_t)(column_at(&afar, block, width - 1) - west) + 3,
                           (int32_t)(row_at(&afar, block, block->rect.height - 1) - north) + 3};
    afar.coarse = oro_scratch_view(node, FAR_MEASURES, afar.rect);
    afar.blended = oro_scratch_view(node, FAR_MEASURES, (oro_rect){0, 0, afar.rect.width, 1});
    afar.row = oro_scratch_view(node, FAR_MEASURES, (oro_rect){0, 0, width, 1});
    afar.columns = oro_scratch(node, width, sizeof *afar.columns);
    afar.across = oro_scratch(node, width, sizeof *afar.across);
    for (int32_t x = 0; x < width; x++) {
        const double column = column_at(&afar, block, x);
        afar.columns[x] = (int32_t)(oro_floor(column) - west);
        afar.across[x] = (float)(column - oro_floor(column));
    }
    measure_coarse(&afar, node, look);
    return afar;
}

void measure_far_row(const far_view *afar, const oro_block *block, int32_t y)
{
    const double row = row_at(afar, block, y);
    const float down = (float)(row - oro_floor(row));
    for (int32_t k = 0; k < FAR_MEASURES; k++) {
        const float *above = oro_view_row(&afar->coarse, k, (int64_t)oro_floor(row) - afar->rect.y);
        float *restrict blended = oro_view_row(&afar->blended, k, 0), *restrict out = oro_view_row(
                                                                          &afar->row, k, 0);
        for (int32_t x = 0; x < afar->rect.width; x++)
            blended[x] = spline(above[x], above[x + afar->coarse.stride],
                                above[x + 2 * afar->coarse.stride], down);
        for (int32_t x = 0; x < block->rect.width; x++)
            out[x] = spline(blended[afar->columns[x]], blended[afar->columns[x] + 1],
                            blended[afar->columns[x] + 2], afar->across[x]);
    }
}

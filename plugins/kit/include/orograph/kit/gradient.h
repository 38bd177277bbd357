/* The slope of the ground, by central differences. */
#ifndef OROGRAPH_KIT_GRADIENT_H
#define OROGRAPH_KIT_GRADIENT_H

#include <orograph/math.h>
#include <orograph/plugin.h>

/* Meters of rise per meter, for each sample of a block's row. */
typedef struct {
    float *east, *south;
} gradient;

static inline gradient gradient_for(const oro_block *block)
{
    return (gradient){oro_scratch(block->node, block->rect.width, sizeof(float)),
                      oro_scratch(block->node, block->rect.width, sizeof(float))};
}

/* Fills `into` from the first input, which has a halo of 1. At the grid's edge the halo repeats
 * the edge, so the difference there spans one cell and not two. */
static inline void gradient_row(const oro_block *block, int32_t y, gradient into)
{
    const float steepest = 1e9f; /* its square is still a float */
    const oro_grid *grid = &block->node->grid;
    const oro_rect rect = block->rect;
    const float *here = oro_view_row(block->in, 0, y);
    const float *above = here - block->in->stride, *below = here + block->in->stride;
    const int is_edge =
        rect.y + y == -grid->margin || rect.y + y == grid->height + grid->margin - 1;
    const float across = (float)oro_clamp(0.5 / grid->spacing, 1e-30, 1e30);
    const float down = is_edge ? 2 * across : across;

    for (int32_t i = 0; i < rect.width; i++) {
        into.east[i] = oro_clampf((here[i + 1] - here[i - 1]) * across, -steepest, steepest);
        into.south[i] = oro_clampf((below[i] - above[i]) * down, -steepest, steepest);
    }
    if (rect.x == -grid->margin)
        into.east[0] *= 2;
    if (rect.x + rect.width == grid->width + grid->margin)
        into.east[rect.width - 1] *= 2;
}

#endif

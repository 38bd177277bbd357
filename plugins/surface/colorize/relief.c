/* What the ground's shape on one level says about its color. */
#include "common/speckle.h"
#include "surface/colorize/colorize.h"

#define BROADEST_HOLLOW 8000 /* meters: the cell on which hollows count half */
#define SUN_DRYING 1.3f      /* against the damp of hollows, on a wall that faces it */

static uint32_t key_for(const oro_node *node, int32_t stream, int32_t level)
{
    return (uint32_t)oro_hash2(node->seed, stream, level);
}

patch blur(oro_node *node, patch from, int32_t step)
{
    const patch inner = patch_part(from, oro_rect_grown(from.rect, -step, -step));
    const patch to = patch_like(node, inner);
    float *restrict line = oro_scratch(node, from.rect.width, sizeof *line);
    for (int32_t y = 0; y < to.rect.height; y++) {
        const float *above = patch_row(&from, y), *middle = patch_row(&from, y + step),
                    *below = patch_row(&from, y + 2 * step);
        float *restrict row = patch_row(&to, y);
        for (int32_t x = 0; x < from.rect.width; x++)
            line[x] = (0.25f * above[x] + 0.25f * below[x]) + 0.5f * middle[x];
        for (int32_t x = 0; x < to.rect.width; x++)
            row[x] = (0.25f * line[x] + 0.25f * line[x + 2 * step]) + 0.5f * line[x + step];
    }
    return to;
}

patch white_noise(oro_node *node, int32_t stream, patch model)
{
    const uint32_t key = key_for(node, stream, node->level);
    const patch p = patch_like(node, model);
    for (int32_t y = 0; y < p.rect.height; y++) {
        const uint32_t place = speckle_row(&p, y, key);
        float *restrict row = patch_row(&p, y);
        for (int32_t x = 0; x < p.rect.width; x++)
            row[x] = speckle_at(place + (uint32_t)x * SPECKLE_EAST);
    }
    return p;
}

/* A hollow is measured against the slope, since on a plain a slight one holds water. */
relief measure_relief(oro_node *node, patch ground, int32_t level, gradient sunward)
{
    const patch near = blur(node, ground, 1), far = blur(node, near, 2);
    const relief r = {patch_like(node, far), patch_like(node, far), patch_like(node, far)};
    const patch z = patch_part(ground, far.rect), smooth = patch_part(near, far.rect);
    const float per_cell = (float)(1 / ground.cell);
    const float weight = (float)(1.3 / (1 + ground.cell / BROADEST_HOLLOW));
    const uint32_t key = key_for(node, SEED_STREAKS, level);
    for (int32_t y = 0; y < far.rect.height; y++) {
        const float *own = patch_row(&z, y), *middle = patch_row(&smooth, y),
                    *wide = patch_row(&far, y);
        float *damp = patch_row(&r.damp, y), *streaks = patch_row(&r.streaks, y),
              *slopes = patch_row(&r.slope, y);
        const uint32_t place = speckle_row(&far, y, key);
        INDEPENDENT
        for (int32_t x = 0; x < far.rect.width; x++) {
            const gradient g = gradient_at(middle + x, smooth.view.stride, per_cell);
            const float slope = gradient_length(g);
            const float depth = held_around_zero(
                (wide[x] - 0.5f * middle[x] - 0.5f * own[x]) * per_cell, -1e6f, 1e6f);
            const float shaded = (g.east * sunward.east + g.south * sunward.south) / (0.4f + slope);
            damp[x] =
                weight * depth / (fabsf(depth) + 0.015f + 0.22f * slope) + SUN_DRYING * shaded;
            streaks[x] =
                streak_at(place + (uint32_t)x * SPECKLE_EAST, g) * at_most(0.75f * slope, 0.4f);
            slopes[x] = slope;
        }
    }
    return r;
}

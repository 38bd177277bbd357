#include "patch.h"

/* Where a row of samples starts. It goes on in the next leaf. */
static int32_t row_start(const patch *samples, int32_t row)
{
    return row / LEAF_SIDE * samples->across * LEAF_SAMPLES + row % LEAF_SIDE * LEAF_SIDE;
}

/* Past the panel's edge a leaf repeats the warp, so that it stays small. */
static void gather_warp(const patch *samples, const oro_view *view, float *restrict warp)
{
    const oro_rect part = samples->part;
    for (int32_t row = 0; row < samples->down * LEAF_SIDE; row++) {
        const float *from =
            panel_row(samples->panel, view, part.y + oro_clampi(row, 0, part.height - 1)) + part.x;
        float *leaf = warp + row_start(samples, row);
        int32_t x = 0;
        for (; x + LEAF_SIDE <= part.width; x += LEAF_SIDE, leaf += LEAF_SAMPLES)
            memcpy(leaf, from + x, LEAF_SIDE * sizeof *leaf);
        for (int32_t i = 0; x < part.width && i < LEAF_SIDE; i++)
            leaf[i] = from[oro_clampi(x + i, 0, part.width - 1)];
    }
}

static void widen_by_warp(const float *warp, int32_t leaves, double *least, double *most)
{
    float lows[LEAF_SAMPLES], highs[LEAF_SAMPLES];
    FOR_LANES (i, LEAF_SAMPLES)
        lows[i] = highs[i] = warp[i];
    for (int64_t leaf = 1; leaf < leaves; leaf++)
        FOR_LANES (i, LEAF_SAMPLES) {
            lows[i] = oro_minf(lows[i], warp[leaf * LEAF_SAMPLES + i]);
            highs[i] = oro_maxf(highs[i], warp[leaf * LEAF_SAMPLES + i]);
        }
    for (int32_t i = 1; i < LEAF_SAMPLES; i++) {
        lows[0] = oro_minf(lows[0], lows[i]);
        highs[0] = oro_maxf(highs[0], highs[i]);
    }
    *least += lows[0];
    *most += highs[0];
}

static void take_warp(patch *samples, int32_t input, double *least, double *most)
{
    const oro_view *view = &samples->panel->block->in[input];
    float *warp = samples->warps[input];
    if (view->data) {
        gather_warp(samples, view, warp);
        widen_by_warp(warp, samples->leaves, least, most);
    } else {
        memset(warp, 0, (size_t)samples->leaves * LEAF_SAMPLES * sizeof *warp);
    }
}

/* Positions do not rise throughout where a grid wraps. */
static void find_range(const double *positions, int32_t count, double *least, double *most)
{
    double low = positions[0], high = low;
    for (int32_t i = 1; i < count; i++) {
        low = oro_min(low, positions[i]);
        high = oro_max(high, positions[i]);
    }
    *least = low;
    *most = high;
}

void start_patch(const panel *p, oro_rect part, patch *restrict samples)
{
    samples->panel = p;
    samples->part = part;
    samples->across = (part.width + LEAF_SIDE - 1) / LEAF_SIDE;
    samples->down = (part.height + LEAF_SIDE - 1) / LEAF_SIDE;
    samples->leaves = samples->across * samples->down;
    for (int64_t leaf = 0; leaf < SIDE_LEAVES; leaf++)
        for (int64_t i = 0; i < LEAF_SAMPLES; i++) {
            samples->x[leaf][i] = p->x[part.x + leaf * LEAF_SIDE + i % LEAF_SIDE];
            samples->y[leaf][i] = p->y[part.y + leaf * LEAF_SIDE + i / LEAF_SIDE];
        }
    box *bounds = &samples->bounds;
    find_range(p->x + part.x, samples->across * LEAF_SIDE, &bounds->west, &bounds->east);
    find_range(p->y + part.y, samples->down * LEAF_SIDE, &bounds->north, &bounds->south);
    samples->is_warped = p->block->in[WARP_X].data || p->block->in[WARP_Y].data;
    if (samples->is_warped) {
        take_warp(samples, WARP_X, &bounds->west, &bounds->east);
        take_warp(samples, WARP_Y, &bounds->north, &bounds->south);
    }
}

void store_patch(const patch *samples, const float *values)
{
    const oro_rect part = samples->part;
    const panel *p = samples->panel;
    for (int32_t row = 0; row < part.height; row++) {
        float *out = panel_row(p, &p->block->out[0], part.y + row) + part.x;
        const float *leaf = values + row_start(samples, row);
        int32_t x = 0;
        for (; x + LEAF_SIDE <= part.width; x += LEAF_SIDE, leaf += LEAF_SAMPLES)
            memcpy(out + x, leaf, LEAF_SIDE * sizeof *leaf);
        if (x < part.width)
            memcpy(out + x, leaf, (size_t)(part.width - x) * sizeof *leaf);
    }
}

#include "raster.h"

void default_to_middle(oro_node *node, const oro_grid *grid, double *x, double *y)
{
    if (oro_given(*x) && oro_given(*y))
        return;
    if (grid->margin > 0)
        oro_fail(node, "an endless world has no middle; give \"x\" and \"y\"");
    if (!oro_given(*x))
        *x = grid->origin_x + oro_grid_length(grid, grid->width) / 2;
    if (!oro_given(*y))
        *y = grid->origin_y + oro_grid_length(grid, grid->height) / 2;
}

static void clamp_row(const oro_block *block, int32_t y)
{
    for (int32_t channel = 0; channel < block->node->out[0]->channels; channel++) {
        float *row = oro_view_row(block->out, channel, y);
        for (int32_t i = 0, count = block->rect.width; i < count; i++)
            row[i] = oro_clampf(row[i], 0, 1);
    }
}

/* Divides the channels by their sum, or by their length as a vector. */
static void rescale_row(const oro_block *block, int32_t y, bool as_vector, float *restrict size)
{
    const int32_t count = block->rect.width, channels = block->node->out[0]->channels;
    memset(size, 0, (size_t)count * sizeof *size);
    for (int32_t channel = 0; channel < channels; channel++) {
        const float *row = oro_view_row(block->out, channel, y);
        for (int32_t i = 0; i < count; i++)
            size[i] += as_vector ? row[i] * row[i] : row[i];
    }
    for (int32_t i = 0; i < count; i++)
        size[i] = oro_maxf(as_vector ? sqrtf(size[i]) : size[i], 1e-18F);
    for (int32_t channel = 0; channel < channels; channel++) {
        float *row = oro_view_row(block->out, channel, y);
        for (int32_t i = 0; i < count; i++)
            row[i] /= size[i];
    }
}

void restore_kind(const oro_block *block)
{
    const uint32_t kind = block->node->out[0]->kind;
    const bool is_vector = kind == ORO_KIND_NORMAL, is_shares = kind == ORO_KIND_WEIGHTS;
    float *size = oro_scratch(block->node, block->rect.width, sizeof *size);
    for (int32_t y = 0; y < block->rect.height; y++) {
        if (kind == ORO_KIND_MASK || kind == ORO_KIND_COLOR || is_shares)
            clamp_row(block, y);
        if (is_vector || is_shares)
            rescale_row(block, y, is_vector, size);
    }
}

void copy_block(const void *self, const oro_block *block)
{
    (void)self;
    oro_view_copy(block->out[0], block->in[0], block->node->out[0]->channels, block->rect);
}

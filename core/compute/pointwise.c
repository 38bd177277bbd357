/* The host's two simplest steps: a number as a flat map, and a mask. */
#include "compute/step.h"

static const oro_attr number_attrs[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The number.")};

static void number_row(const void *self, const oro_row *row)
{
    const float number = *(const float *)self;
    float *out = row->out[0];
    for (int32_t i = 0, count = row->count; i < count; i++)
        out[i] = number;
}

const oro_node_type number_step =
    ORO_NODE(float, number_attrs, .name = "(number)", .row = number_row);

enum { BEFORE, AFTER, MASK };

static const oro_attr mask_attrs[] = {
    ORO_INPUT("before", ORO_RASTER, .doc = "The filter's input."),
    ORO_INPUT("after", ORO_RASTER, .doc = "Its result."),
    ORO_INPUT("mask", ORO_HEIGHTMAP, .doc = "How much of the result to take."),
    ORO_OUTPUT("out", ORO_RASTER, .doc = "The blend."),
};

static void blend_row(float *restrict out, const float *before, const float *after,
                      const float *mask, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const float a = before[i], b = after[i], share = mask[i];
        const float between = a + (b - a) * share;
        out[i] = share <= 0 ? a : share >= 1 ? b : between;
    }
}

static void mask_block(const void *self, const oro_block *block)
{
    (void)self;
    const oro_view *in = block->in;
    for (int32_t c = 0; c < block->node->out[0]->channels; c++)
        for (int32_t y = 0; y < block->rect.height; y++)
            blend_row(oro_view_row(block->out, c, y), oro_view_row(&in[BEFORE], c, y),
                      oro_view_row(&in[AFTER], c, y), oro_view_row(&in[MASK], 0, y),
                      block->rect.width);
}

const oro_node_type mask_step =
    ORO_NODE(char, mask_attrs, .name = "(mask)", .flags = ORO_LOCAL, .block = mask_block);

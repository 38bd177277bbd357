/* Unsharp masking. */
#include "gaussian.h"

typedef struct {
    double radius;
    float amount, limit;
    gaussian gaussian;
} sharpen;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The heights."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .kind = ORO_KIND_SAME,
               .doc = "Sharper heights. A mask stays a mask."),
    ORO_DOUBLE(sharpen, radius, "150", .min = "0", .unit = "m",
               .doc = "Detail is what a blur of this radius would take away."),
    ORO_FLOAT(sharpen, amount, "1", .min = "0", .max = "100",
              .doc = "How much more of it to add: 1 doubles it."),
    ORO_FLOAT(sharpen, limit, NULL, .min = "0", .unit = "m",
              .doc = "The most that a height may change, which tames the ditch below a cliff. By "
                     "default none."),
};

static void sharpen_prepare(void *self, oro_node *node)
{
    sharpen *s = self;
    s->gaussian = gaussian_prepare(node, s->radius);
    node->in[0]->halo = s->gaussian.halo;
    node->out[0]->kind = kind_when_blended(node->in[0]);
}

static void sharpen_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    gaussian_describe(&((const sharpen *)self)->gaussian, node, rect, key);
}

static void sharpen_build(void *self, oro_node *node)
{
    gaussian_build(&((sharpen *)self)->gaussian, node);
}

static void sharpen_block(const void *self, const oro_block *block)
{
    const sharpen *s = self;
    const float amount = s->amount, limit = oro_given(s->limit) ? s->limit : HUGE_VALF;
    gaussian_block(&s->gaussian, block, 0, block->out);
    for (int32_t y = 0; y < block->rect.height; y++) {
        const float *in = oro_view_row(block->in, 0, y);
        float *restrict out = oro_view_row(block->out, 0, y);
        for (int32_t i = 0, count = block->rect.width; i < count; i++)
            out[i] = in[i] + oro_clampf((in[i] - out[i]) * amount, -limit, limit);
    }
    restore_kind(block);
}

const oro_node_type sharpen_node = ORO_NODE(
    sharpen, attrs, .name = "sharpen", .flags = ORO_LOCAL, .prepare = sharpen_prepare,
    .build = sharpen_build, .describe = sharpen_describe, .block = sharpen_block,
    .doc = "Makes ridges and gullies stand out, and leaves larger shapes alone.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"500\"/>\n"
               "<shape id=\"east\" type=\"ramp\" radius=\"500\"/>\n"
               "<sharpen id=\"crags\" in=\"hills\" radius=\"250\" amount=\"1.5\" mask=\"east\"/>\n"
               "<preview in=\"crags\" file=\"example.png\"/>");

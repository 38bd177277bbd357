/* One layer as a mask. */
#include "common/layer_names.h"
#include <orograph/math.h>

typedef struct {
    const char *name;
    int32_t index;
} channel;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_LAYERS, .doc = "Weights, colors or normals."),
    ORO_OUTPUT("mask", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "The layer, in 0..1. A normal's -1..1 is scaled to that."),
    ORO_TEXT(channel, name, NULL, .doc = "The layer's name."),
    ORO_INT(channel, index, NULL, .min = "0",
            .doc = "Its position from 0, in place of a name. With neither, the first is taken."),
};

static void channel_prepare(void *self, oro_node *node)
{
    channel *c = self;
    const oro_port *in = node->in[0];
    if (c->name && c->index != ORO_ABSENT)
        oro_fail(node, "has both \"name\" and \"index\"; keep one");
    if (c->index == ORO_ABSENT)
        c->index = c->name ? find_layer(node, "in", in, c->name) : 0;
    if (c->index >= in->channels)
        oro_fail(node, "\"index\" is %d, but the layers are 0 to %d: %s", c->index,
                 in->channels - 1, layer_names(node, in));
}

static void channel_block(const void *self, const oro_block *block)
{
    const channel *c = self;
    const float offset = block->node->in[0]->kind == ORO_KIND_NORMAL ? 0.5f : 0;
    for (int32_t y = 0; y < block->rect.height; y++) {
        const float *in = oro_view_row(block->in, c->index, y);
        float *out = oro_view_row(block->out, 0, y);
        for (int32_t i = 0; i < block->rect.width; i++)
            out[i] = oro_clampf(in[i] * (1 - offset) + offset, 0, 1);
    }
}

const oro_node_type channel_node = ORO_NODE(
    channel, attrs, .name = "channel", .flags = ORO_NO_MASK | ORO_LOCAL, .prepare = channel_prepare,
    .block = channel_block, .doc = "Takes one layer as a mask.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
               "<weights id=\"splat\" in=\"hills\"/>\n"
               "<channel id=\"rocky\" in=\"splat\" name=\"rock\"/>\n"
               "<preview in=\"hills\" palette=\"gray\" file=\"example.png\">\n"
               "  <overlay in=\"rocky\" color=\"#c0502c\"/>\n"
               "</preview>");

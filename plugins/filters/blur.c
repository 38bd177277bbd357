/* Smooths a raster. */
#include "gaussian.h"

typedef struct {
    double radius;
    gaussian gaussian;
} blur;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .doc = "The heightmap or layers."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME, .doc = "The same, smoothed."),
    ORO_DOUBLE(blur, radius, "100", .min = "0", .unit = "m",
               .doc = "How far a cliff spreads to each side: two standard deviations."),
};

static void blur_prepare(void *self, oro_node *node)
{
    blur *b = self;
    b->gaussian = gaussian_prepare(node, b->radius);
    node->in[0]->halo = b->gaussian.halo;
    node->in[0]->access = b->gaussian.is_built ? ORO_IN_BUILD : ORO_HALO;
    node->out[0]->kind = kind_when_blended(node->in[0]);
}

static void blur_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    gaussian_describe(&((const blur *)self)->gaussian, node, rect, key);
}

static void blur_build(void *self, oro_node *node)
{
    gaussian_build(&((blur *)self)->gaussian, node);
}

static void blur_block(const void *self, const oro_block *block)
{
    for (int32_t channel = 0; channel < block->node->out[0]->channels; channel++)
        gaussian_block(&((const blur *)self)->gaussian, block, channel, block->out);
    restore_kind(block);
}

const oro_node_type blur_node =
    ORO_NODE(blur, attrs, .name = "blur", .flags = ORO_LOCAL, .prepare = blur_prepare,
             .build = blur_build, .describe = blur_describe, .block = blur_block,
             .doc = "A Gaussian blur. A wide one costs little more than a narrow one.",
             .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
                        "<shape id=\"east\" type=\"ramp\" radius=\"500\"/>\n"
                        "<blur id=\"worn\" in=\"hills\" radius=\"300\" mask=\"east\"/>\n"
                        "<preview in=\"worn\" file=\"example.png\"/>");

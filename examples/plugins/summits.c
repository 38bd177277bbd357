/* A node with a halo: the highest ground within a square around each sample. */
#include <orograph/math.h>
#include <orograph/plugin.h>

typedef struct {
    double reach;
} summits;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The highest ground nearby."),
    ORO_DOUBLE(summits, reach, "150", .min = "0", .unit = "m", .doc = "How far to look each way."),
};

static void summits_prepare(void *self, oro_node *node)
{
    const double samples = ((const summits *)self)->reach / node->grid.spacing;
    if (samples > 64)
        oro_fail(node, "the reach is %.0f samples, and the most is 64", samples);
    node->in[0]->halo = (int32_t)samples;
}

static void summits_block(const void *self, const oro_block *block)
{
    (void)self;
    const int32_t halo = block->node->in[0]->halo, width = block->rect.width;
    for (int32_t y = 0; y < block->rect.height; y++) {
        float *out = oro_view_row(&block->out[0], 0, y);
        for (int32_t x = 0; x < width; x++)
            out[x] = oro_view_row(&block->in[0], 0, y)[x];
        for (int32_t dy = -halo; dy <= halo; dy++)
            for (int32_t dx = -halo; dx <= halo; dx++) {
                const float *near = oro_view_row(&block->in[0], 0, y + dy) + dx;
                for (int32_t x = 0; x < width; x++)
                    out[x] = oro_maxf(out[x], near[x]);
            }
    }
}

static const oro_node_type summits_node = ORO_NODE(
    summits, attrs, .name = "acme.summits", .flags = ORO_LOCAL, .prepare = summits_prepare,
    .block = summits_block, .doc = "Raises each sample to the highest ground nearby.",
    .example = "<perlin id='n'/>\n<acme.summits id='s' in='n'/>\n<stats in='s' file='s.json'/>");

ORO_PLUGIN(&summits_node)

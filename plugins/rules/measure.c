/* A map's extremes, mean and a percentile, for other nodes to use. */
#include "summary.h"

enum { MIN, MAX, MEAN, PERCENTILE, PEAK, FLAT_OUTPUTS = PEAK };

typedef struct {
    double percentile;
    float found[FLAT_OUTPUTS];
} measure;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD, .doc = "The map to measure."),
    ORO_INPUT("where", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc = "A mask: only samples where it is at least 0.5 count."),
    ORO_OUTPUT("min", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "The least sample, as a flat map."),
    ORO_OUTPUT("max", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .doc = "The greatest, likewise."),
    ORO_OUTPUT("mean", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .doc = "The mean, likewise."),
    ORO_OUTPUT("percentile", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "The height that the attribute `percentile` asks for, likewise."),
    ORO_OUTPUT("peak", ORO_POINTS, .doc = "One point, at the greatest sample."),
    ORO_DOUBLE(measure, percentile, "50", .min = "0", .max = "100", .unit = "%",
               .doc = "The share of samples that lie below the output `percentile`."),
};

static void measure_prepare(void *self, oro_node *node)
{
    (void)self;
    if (node->grid.margin)
        oro_fail(node, "its measures would differ from chunk to chunk of an endless world; give "
                       "numbers in their place");
    node->out[PEAK]->extent = node->in[0]->extent;
}

static const oro_points *one_point(oro_node *node, oro_point at)
{
    oro_point *point = oro_alloc(node, 1, sizeof *point);
    oro_points *made = oro_alloc(node, 1, sizeof *made);
    *point = at;
    *made = (oro_points){.size = sizeof *made, .count = 1, .points = point};
    return made;
}

static void measure_build(void *self, oro_node *node)
{
    measure *own = self;
    const map_ports ports = {0, 1};
    const summary all = summarize_map(node, ports);
    if (!all.count)
        oro_fail(node, "\"where\" is below 0.5 everywhere, which leaves nothing to measure");
    own->found[MIN] = (float)all.lowest.z;
    own->found[MAX] = (float)all.highest.z;
    own->found[MEAN] = (float)(all.sum / (double)all.count);
    if (node->out[PERCENTILE]->wanted)
        own->found[PERCENTILE] = (float)map_quantile(node, ports, all.count, own->percentile / 100);
    node->out[PEAK]->geometry = one_point(node, all.highest);
}

static void measure_block(const void *self, const oro_block *block)
{
    const measure *own = self;
    for (int32_t i = 0; i < FLAT_OUTPUTS; i++)
        if (block->node->out[i]->wanted)
            oro_view_fill(block->out[i], block->rect, own->found[i]);
}

const oro_node_type measure_node = ORO_NODE(
    measure, attrs, .name = "measure", .flags = ORO_NO_MASK, .prepare = measure_prepare,
    .build = measure_build, .block = measure_block,
    .doc = "Measures a map, so that other nodes can use its least, greatest and mean height, a "
           "percentile and its peak. It reads the map a piece at a time.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"500\"/>\n"
               "<measure id=\"level\" in=\"hills\" percentile=\"70\"/>\n"
               "<expr id=\"isles\" a=\"hills\" b=\"level.percentile\" formula=\"a - b\"/>\n"
               "<preview in=\"isles\" file=\"example.png\"/>");

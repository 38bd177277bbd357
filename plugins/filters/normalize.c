/* Stretches heights to a range. */
#include "raster.h"

typedef struct {
    oro_numbers range;
} normalize;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The heights."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "Stretched heights; a mask, if the range is in 0..1."),
    ORO_NUMBERS(normalize, range, "0 1", .min_count = 2, .max_count = 2, .unit = "m",
                .doc =
                    "What the lowest and the highest sample become. A flat map becomes the first."),
};

static void normalize_prepare(void *self, oro_node *node)
{
    const double *to = ((const normalize *)self)->range.values;
    if (node->grid.margin > 0)
        oro_fail(node,
                 "an endless world has no lowest or highest sample; use <remap from=\"LOW HIGH\" "
                 "to=\"%g %g\"/>",
                 to[0], to[1]);
    node->in[0]->needs_range = 1;
    node->out[0]->kind = kind_between(to[0], to[1]);
}

static void normalize_row(const void *self, const oro_row *row)
{
    const double *to = ((const normalize *)self)->range.values;
    const double low = row->node->in[0]->low, high = row->node->in[0]->high;
    const double first = to[0], last = to[1], width = high > low ? high - low : HUGE_VAL;
    const float *in = row->in[0];
    float *restrict out = row->out[0];
    for (int32_t i = 0, count = row->count; i < count; i++)
        out[i] = (float)oro_mix(first, last, oro_clamp((in[i] - low) / width, 0, 1));
}

const oro_node_type normalize_node = ORO_NODE(
    normalize, attrs, .name = "normalize", .flags = ORO_LOCAL, .prepare = normalize_prepare,
    .row = normalize_row, .doc = "Stretches heights so that they just fill a range.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\"/>\n"
               "<normalize id=\"land\" in=\"hills\" range=\"-200 900\"/>\n"
               "<preview in=\"land\" file=\"example.png\"/>");

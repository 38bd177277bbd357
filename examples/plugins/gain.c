/* A pointwise node: scales heights about a pivot. */
#include <orograph/plugin.h>

typedef struct {
    float amount, pivot;
} gain;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "Heights to scale."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Scaled heights."),
    ORO_FLOAT(gain, amount, "1", .min = "0", .doc = "Scale factor."),
    ORO_FLOAT(gain, pivot, "0", .unit = "m", .doc = "The height that stays put."),
};

static void gain_row(const void *self, const oro_row *row)
{
    const gain g = *(const gain *)self;
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = (row->in[0][i] - g.pivot) * g.amount + g.pivot;
}

static const oro_node_type gain_node = ORO_NODE(
    gain, attrs, .name = "acme.gain", .flags = ORO_LOCAL, .row = gain_row,
    .doc = "Scales heights about a pivot.",
    .example =
        "<perlin id='n'/>\n<acme.gain id='g' in='n' amount='2'/>\n<stats in='g' file='s.json'/>");

ORO_PLUGIN(&gain_node)

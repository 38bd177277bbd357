/* Cuts slopes into steps. */
#include "raster.h"

typedef struct {
    double step;
    float riser, strength, variation;
} terrace;

enum { IN_HEIGHT, IN_OFFSET };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The heights."),
    ORO_INPUT("offset", ORO_HEIGHTMAP, .preset = "0", .kind = ORO_KIND_MEASURE, .unit = "m",
              .doc = "Raises the levels. A ramp tilts the strata, and a noise folds them."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .kind = ORO_KIND_SAME,
               .doc =
                   "Stepped heights. On level strata no slope is reversed. A mask stays a mask."),
    ORO_DOUBLE(terrace, step, "80", .min = "1e-6", .unit = "m",
               .doc = "The mean height from one level to the next."),
    ORO_FLOAT(terrace, riser, "0.4", .min = "0", .max = "1",
              .doc =
                  "The share of each step that climbs; the rest is tread. 0 makes sheer cliffs."),
    ORO_FLOAT(terrace, strength, "0.8", .min = "0", .max = "1",
              .doc = "At 1 the treads are flat. Below it they keep some of their slope."),
    ORO_FLOAT(terrace, variation, "0.5", .min = "0", .max = "1",
              .doc = "How uneven the steps are. At 0 the levels are whole multiples of step."),
};

static void terrace_prepare(void *self, oro_node *node)
{
    (void)self;
    node->out[0]->kind = kind_when_blended(node->in[IN_HEIGHT]);
}

/* The height of a level, in steps: less than half a step from its number. */
ORO_INLINE float level_shift(uint32_t seed, uint32_t level, float variation)
{
    return (oro_unitf(oro_hash32(seed, level, 0)) - 0.5F) * (0.9F * variation);
}

static void terrace_row(const void *self, const oro_row *row)
{
    const terrace t = *(const terrace *)self;
    const uint32_t seed = (uint32_t)oro_hash(row->node->seed, 0);
    const float steepness = 1 / oro_maxf(t.riser, 1e-20F);
    const float *in = row->in[IN_HEIGHT], *offset = row->in[IN_OFFSET];
    const double per_meter = 1 / t.step;
    float *restrict out = row->out[0];
    for (int32_t i = 0, count = row->count; i < count; i++) {
        /* All is in steps from the nearest whole one, whose level bounds this step on one side. */
        const double steps = ((double)in[i] - offset[i]) * per_meter, nearest = oro_round(steps);
        const uint32_t level = oro_low_bits(nearest);
        const float here = (float)(steps - nearest), near = level_shift(seed, level, t.variation);
        const float far = level_shift(seed, here < near ? level - 1 : level + 1, t.variation) +
                          (here < near ? -1.0F : 1.0F);
        const float along =
            oro_clampf(((here - near) / (far - near) - 0.5F) * steepness + 0.5F, 0, 1);
        const float stepped = near + (far - near) * (along * along * (3 - 2 * along));
        out[i] = (float)oro_mix(in[i], (nearest + stepped) * t.step + offset[i], t.strength);
    }
    if (row->node->out[0]->kind == ORO_KIND_MASK)
        for (int32_t i = 0, count = row->count; i < count; i++)
            out[i] = oro_clampf(out[i], 0, 1);
}

const oro_node_type terrace_node = ORO_NODE(
    terrace, attrs, .name = "terrace", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = terrace_prepare,
    .row = terrace_row, .doc = "Cuts slopes into treads and risers, as hard and soft strata do.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"700\" gain=\"0.42\" "
               "offset=\"500\"/>\n"
               "<terrace id=\"mesas\" in=\"hills\" step=\"120\"/>\n"
               "<preview in=\"mesas\" file=\"example.png\"/>");

/* A soft mask of the ground that meets some conditions. */
#include "common/legend.h"
#include "gaussian.h"
#include <orograph/kit/gradient.h>

typedef struct {
    oro_numbers height, slope, curvature;
    float height_blend, slope_blend, curvature_blend, facing, facing_spread;
    double radius;
    int32_t invert;
    gaussian surroundings;
} selection;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .halo = 1, .doc = "The ground."),
    ORO_OUTPUT("mask", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 where all conditions hold, fading to 0."),
    ORO_NUMBERS(selection, height, NULL, .min_count = 1, .max_count = 2, .unit = "m",
                .doc = "The heights to take: LOW HIGH, or LOW and all above."),
    ORO_FLOAT(selection, height_blend, "40", .min = "0", .unit = "m",
              .doc = "Width of the fade, centered on each end of height."),
    ORO_NUMBERS(
        selection, slope, NULL, .min_count = 1, .max_count = 2, .min = "0", .max = "90",
        .unit = "degrees",
        .doc =
            "The slopes to take: LOW HIGH, or LOW and steeper. With no condition at all it is 30."),
    ORO_FLOAT(selection, slope_blend, "10", .min = "0", .max = "90", .unit = "degrees",
              .doc = "Width of the fade, centered on each end of slope. 0 and 90 do not fade."),
    ORO_FLOAT(
        selection, facing, NULL, .min = "-360", .max = "360", .unit = "degrees",
        .doc = "The way that slopes must face, clockwise from north. Level ground faces no way."),
    ORO_FLOAT(selection, facing_spread, "90", .min = "1", .max = "180", .unit = "degrees",
              .doc = "How far from facing the mask has faded to nothing."),
    ORO_NUMBERS(selection, curvature, NULL, .min_count = 1, .max_count = 2, .unit = "m",
                .doc = "How far the ground must stand above its surroundings: LOW HIGH, or LOW and "
                       "more. Ridges "
                       "are above 0 and hollows below."),
    ORO_FLOAT(selection, curvature_blend, "10", .min = "0", .unit = "m",
              .doc = "Width of the fade, centered on each end of curvature."),
    ORO_DOUBLE(selection, radius, "200", .above = "0", .unit = "m",
               .doc = "For curvature: the surroundings are a blur of this radius."),
    ORO_BOOL(selection, invert, "false", .doc = "Takes the rest of the ground instead."),
};

static bool needs_gradient(const selection *s)
{
    return s->slope.count > 0 || oro_given(s->facing);
}

static void select_prepare(void *self, oro_node *node)
{
    static const double steep = 30;
    selection *s = self;
    require_rising(node, "height", s->height);
    require_rising(node, "slope", s->slope);
    require_rising(node, "curvature", s->curvature);
    if (s->height.count + s->slope.count + s->curvature.count == 0 && !oro_given(s->facing))
        s->slope = (oro_numbers){&steep, 1};
    if (s->slope.count > 0 && node->in[0]->kind == ORO_KIND_MASK)
        oro_fail(node,
                 "a slope needs heights in meters, but \"in\" is a mask, from 0 to 1; give the "
                 "<read> of a picture its range, or select by \"height\"");
    if (s->curvature.count > 0)
        s->surroundings = gaussian_prepare(node, s->radius);
    node->in[0]->halo = s->surroundings.halo > 0 ? s->surroundings.halo : needs_gradient(s);
}

static void select_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    gaussian_describe(&((const selection *)self)->surroundings, node, rect, key);
}

static void select_build(void *self, oro_node *node)
{
    gaussian_build(&((selection *)self)->surroundings, node);
}

ORO_INLINE float gradient_size(gradient rise, int32_t i)
{
    return sqrtf(rise.east[i] * rise.east[i] + rise.south[i] * rise.south[i]);
}

/* Fades the mask out below a threshold if `side` is 1, or above it if `side` is -1. */
static void keep_beyond(float *restrict mask, const float *values, int32_t count, double threshold,
                        float blend, float side)
{
    const float middle = (float)threshold, per_unit = side / oro_maxf(blend, 1e-20F);
    for (int32_t i = 0; i < count; i++)
        mask[i] *= oro_smoothstepf(-0.5F, 0.5F, (values[i] - middle) * per_unit);
}

static void keep_band(float *mask, const float *values, int32_t count, oro_numbers band,
                      float blend)
{
    for (int64_t end = 0; end < band.count; end++)
        keep_beyond(mask, values, count, band.values[end], blend, end == 0 ? 1 : -1);
}

static void keep_slopes(const selection *s, float *mask, gradient rise, int32_t count,
                        float *restrict degrees)
{
    for (int32_t i = 0; i < count; i++)
        degrees[i] = oro_atanf(gradient_size(rise, i)) * (float)(180 / ORO_PI);
    if (s->slope.count > 0 && s->slope.values[0] > 0)
        keep_beyond(mask, degrees, count, s->slope.values[0], s->slope_blend, 1);
    if (s->slope.count > 1 && s->slope.values[1] < 90)
        keep_beyond(mask, degrees, count, s->slope.values[1], s->slope_blend, -1);
    if (oro_given(s->facing)) /* level ground faces no way */
        keep_beyond(mask, degrees, count, 1, 2, 1);
}

static void keep_facing(const selection *s, float *mask, gradient rise, int32_t count,
                        float *restrict cosines)
{
    const float turns = s->facing / 360, sine = oro_sin_turnsf(turns),
                cosine = oro_cos_turnsf(turns);
    for (int32_t i = 0; i < count; i++)
        cosines[i] = (rise.south[i] * cosine - rise.east[i] * sine) /
                     oro_maxf(gradient_size(rise, i), 1e-10F);
    const float least = oro_cos_turnsf(s->facing_spread / 360);
    keep_beyond(mask, cosines, count, (1 + least) / 2, 1 - least, 1);
}

/* The output comes in holding the surroundings, if curvature counts. */
static void select_row(const selection *s, const oro_block *block, int32_t y, gradient rise,
                       float *restrict spare)
{
    const int32_t count = block->rect.width;
    const float *height = oro_view_row(block->in, 0, y);
    float *mask = oro_view_row(block->out, 0, y);
    if (s->curvature.count > 0)
        for (int32_t i = 0; i < count; i++)
            spare[i] = height[i] - mask[i];
    for (int32_t i = 0; i < count; i++)
        mask[i] = 1;
    keep_band(mask, spare, count, s->curvature, s->curvature_blend);
    keep_band(mask, height, count, s->height, s->height_blend);
    if (needs_gradient(s)) {
        gradient_row(block, y, rise);
        keep_slopes(s, mask, rise, count, spare);
    }
    if (oro_given(s->facing))
        keep_facing(s, mask, rise, count, spare);
    if (s->invert)
        for (int32_t i = 0; i < count; i++)
            mask[i] = 1 - mask[i];
}

static void select_block(const void *self, const oro_block *block)
{
    const selection *s = self;
    const gradient rise = gradient_for(block);
    float *spare = oro_scratch(block->node, block->rect.width, sizeof *spare);
    if (s->curvature.count > 0)
        gaussian_block(&s->surroundings, block, 0, block->out);
    for (int32_t y = 0; y < block->rect.height; y++)
        select_row(s, block, y, rise, spare);
}

const oro_node_type select_node = ORO_NODE(
    selection, attrs, .name = "select", .flags = ORO_NO_MASK | ORO_LOCAL, .prepare = select_prepare,
    .build = select_build, .describe = select_describe, .block = select_block,
    .doc = "A soft mask by height, slope, facing and curvature, with the bands of a weights layer.",
    .example =
        "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
        "<select id=\"shade\" in=\"hills\" height=\"100\" facing=\"0\" facing-spread=\"130\"/>\n"
        "<weights id=\"splat\" in=\"hills\">\n"
        "  <layer name=\"grass\"/>\n"
        "  <layer name=\"snow\" mask=\"shade\"/>\n"
        "</weights>\n"
        "<preview in=\"hills\" weights=\"splat\" file=\"example.png\"/>");

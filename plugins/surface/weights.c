/* Splat weights from height and the surface normal. */
#include "layers.h"
#include <math.h>
#include <orograph/kit/gradient.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    oro_color color;
    oro_numbers height, slope;
    float height_blend, slope_blend, facing, facing_spread, strength;
    int32_t mask;
} layer;

typedef struct {
    oro_numbers range, slope;
    float sea_level;
    int32_t overlap;
    oro_children layer;
    bool needs_slopes;
    int32_t beneath; /* the layers of `over` */
} weights;

enum { GROUND, OVER };
enum { SAND, GRASS, ROCK, SNOW, STANDARD_LAYERS };
enum { OVERLAP_COVER, OVERLAP_SHARE };

static const oro_attr layer_attrs[] = {
    ORO_TEXT(layer, name, NULL, .flags = ORO_REQUIRED, .doc = "The name of its channel."),
    ORO_COLOR(layer, color, NULL,
              .doc = "Its color in previews. By default one that suits a name such as forest."),
    ORO_NUMBERS(layer, height, NULL, .min_count = 1, .max_count = 2, .unit = "m",
                .doc = "The heights that it covers: LOW HIGH, or LOW and all above."),
    ORO_FLOAT(layer, height_blend, "40", .min = "0", .unit = "m",
              .doc = "Width of the fade, centered on each end of height."),
    ORO_NUMBERS(layer, slope, NULL, .min_count = 1, .max_count = 2, .min = "0", .max = "90",
                .unit = "degrees",
                .doc = "The slopes that it covers: LOW HIGH, or LOW and steeper."),
    ORO_FLOAT(layer, slope_blend, "10", .min = "0", .max = "90", .unit = "degrees",
              .doc = "Width of the fade, centered on each end of slope. 0 and 90 do not fade."),
    ORO_FLOAT(layer, facing, NULL, .min = "-360", .max = "360", .unit = "degrees",
              .doc = "The way its slopes face, clockwise from north. Level ground faces no way."),
    ORO_FLOAT(layer, facing_spread, "90", .min = "1", .max = "180", .unit = "degrees",
              .doc = "How far from facing it has faded to nothing."),
    ORO_FLOAT(layer, strength, "1", .min = "0", .max = "1", .doc = "Its greatest cover."),
    ORO_CHILD_INPUT(layer, mask, ORO_HEIGHTMAP, .preset = "1", .kind = ORO_KIND_MASK,
                    .doc = "Scales its cover, 0 to 1."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .halo = 1, .doc = "The ground."),
    ORO_INPUT("over", ORO_LAYERS, .flags = ORO_OPTIONAL,
              .doc = "Weights to lay the layer children over, such as biomes. Their layers come "
                     "first, and take what is left."),
    ORO_OUTPUT("layers", ORO_LAYERS, .kind = ORO_KIND_WEIGHTS,
               .doc = "Weights that are never negative and sum to 1."),
    ORO_NUMBERS(weights, range, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "Without layer children: the heights from sand to snow. By default the "
                       "input's own, from the sea up."),
    ORO_FLOAT(weights, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
              .doc =
                  "Without layer children or a range: the sand starts at this height, and covers "
                  "all below. By default the world's sea, if it has one."),
    ORO_NUMBERS(weights, slope, "30 45", .min_count = 2, .max_count = 2, .min = "0", .max = "90",
                .unit = "degrees",
                .doc =
                    "Without layer children: the slopes between which the ground turns to rock."),
    ORO_CHOICE(weights, overlap, "cover", "cover share",
               .doc = "Where several layer children match: a later one covers those before it, or "
                      "they share in proportion."),
    ORO_CHILDREN(weights, layer, layer, layer_attrs,
                 .doc = "A layer, in place of the standard four. It lies where all of its "
                        "conditions hold, and the first takes what is left."),
};

static void weights_prepare(void *self, oro_node *node)
{
    static const char *const standard[STANDARD_LAYERS] = {"sand", "grass", "rock", "snow"};
    weights *w = self;
    const layer *layers = w->layer.items;
    w->needs_slopes = w->layer.count == 0;
    require_rising(node, "range", w->range);
    require_rising(node, "slope", w->slope);
    const oro_port *over = node->in[OVER];
    if (over->type && (over->kind != ORO_KIND_WEIGHTS || w->layer.count == 0))
        oro_fail(node, "\"over\" needs weights, and <layer> children to lay over them");
    if (w->layer.count == 0) {
        const legend list = legend_begin(node, STANDARD_LAYERS);
        for (int32_t k = 0; k < STANDARD_LAYERS; k++)
            legend_add(&list, standard[k], swatch_for(standard[k], k));
        node->in[0]->needs_range = w->range.count == 0;
        return;
    }
    w->beneath = over->type ? over->channels : 0;
    const legend list = legend_begin(node, w->beneath + w->layer.count);
    for (int32_t k = 0; k < w->beneath; k++)
        legend_add(&list, over->names[k], layer_color(over, k));
    for (int64_t k = 0; k < w->layer.count; k++) {
        legend_add(&list, layers[k].name, layers[k].color);
        require_rising(node, "height", layers[k].height);
        require_rising(node, "slope", layers[k].slope);
        w->needs_slopes |= layers[k].slope.count > 0 || oro_given(layers[k].facing);
    }
    node->in[0]->halo = w->needs_slopes;
}

/* One row of the ground, as the rules see it. */
typedef struct {
    int32_t count;
    const float *height;
    gradient rise;
    float *degrees;
} ground;

static void measure_slopes(const ground *row)
{
    const float *east = row->rise.east, *south = row->rise.south;
    for (int32_t i = 0, count = row->count; i < count; i++)
        row->degrees[i] =
            oro_atanf(sqrtf(east[i] * east[i] + south[i] * south[i])) * (float)(180 / ORO_PI);
}

/* A smooth step that is half done at `middle`. It falls if its steepness is negative. */
typedef struct {
    float middle, steepness;
} fade;

static fade fade_at(double middle, double width, float direction)
{
    return (fade){(float)middle, direction / (float)oro_max(width, 1e-20)};
}

static inline float fade_value(fade step, float value)
{
    const float t = oro_clampf((value - step.middle) * step.steepness + 0.5f, 0, 1);
    return t * t * (3 - 2 * t);
}

static inline float tent(float x, float center, float half_width)
{
    return oro_maxf(1 - fabsf(x - center) * (1 / half_width), 0);
}

static void standard_row(const weights *w, span range, const ground *row, float *restrict sand,
                         float *restrict grass, float *restrict rock, float *restrict snow)
{
    const double *slope = w->slope.values;
    const fade to_rock = fade_at((slope[0] + slope[1]) / 2, slope[1] - slope[0], 1);
    for (int32_t i = 0, count = row->count; i < count; i++) {
        const float x = 30 * span_fraction(range, row->height[i]);
        const float tents[] = {tent(x, 0, 8), tent(x, 12, 6), tent(x, 20, 6), tent(x, 30, 6)};
        const float sum = tents[SAND] + tents[GRASS] + tents[ROCK] + tents[SNOW];
        const float bare = fade_value(to_rock, row->degrees[i]), scale = (1 - bare) / sum;
        sand[i] = tents[SAND] * scale;
        grass[i] = tents[GRASS] * scale;
        rock[i] = tents[ROCK] * scale + bare;
        snow[i] = tents[SNOW] * scale;
    }
}

static void apply_fade(float *restrict cover, const float *values, int32_t count, fade step)
{
    for (int32_t i = 0; i < count; i++)
        cover[i] *= fade_value(step, values[i]);
}

static void apply_facing(float *restrict cover, const ground *row, const layer *rule)
{
    const float east = oro_sin_turnsf(rule->facing / 360),
                north = oro_cos_turnsf(rule->facing / 360);
    const float limit = oro_cos_turnsf(rule->facing_spread / 360);
    const fade toward = fade_at((1 + limit) / 2, 1 - limit, 1), off_level = fade_at(1, 2, 1);
    for (int32_t i = 0, count = row->count; i < count; i++) {
        const float x = row->rise.east[i], y = row->rise.south[i];
        const float cosine = (y * north - x * east) / sqrtf(x * x + y * y + 1e-20f);
        cover[i] *= fade_value(toward, cosine) * fade_value(off_level, row->degrees[i]);
    }
}

/* How well each sample meets a layer's conditions, in 0..1. */
static void match_layer(const layer *rule, const ground *row, const float *mask,
                        float *restrict cover)
{
    const int32_t count = row->count;
    const double *height = rule->height.values, *slope = rule->slope.values;
    for (int32_t i = 0; i < count; i++)
        cover[i] = oro_clampf(mask[i], 0, 1) * rule->strength;
    if (rule->height.count > 0)
        apply_fade(cover, row->height, count, fade_at(height[0], rule->height_blend, 1));
    if (rule->height.count > 1)
        apply_fade(cover, row->height, count, fade_at(height[1], rule->height_blend, -1));
    if (rule->slope.count > 0 && slope[0] > 0)
        apply_fade(cover, row->degrees, count, fade_at(slope[0], rule->slope_blend, 1));
    if (rule->slope.count > 1 && slope[1] < 90)
        apply_fade(cover, row->degrees, count, fade_at(slope[1], rule->slope_blend, -1));
    if (oro_given(rule->facing))
        apply_facing(cover, row, rule);
}

/* From the top layer down to `lowest`, each takes its part of what is still `bare`. */
static void stack_layers(const oro_block *block, int32_t y, int32_t lowest, float *restrict bare)
{
    const int32_t count = block->rect.width;
    for (int32_t i = 0; i < count; i++)
        bare[i] = 1;
    for (int32_t k = block->node->out[0]->channels - 1; k >= lowest; k--) {
        float *cover = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < count; i++) {
            cover[i] = oro_minf(cover[i], 1) * bare[i];
            bare[i] -= cover[i];
        }
    }
}

/* The layers of `over` divide what the others leave, which is in the first one's row. */
static void divide_rest(const weights *w, const oro_block *block, int32_t y)
{
    const float *rest = oro_view_row(block->out, 0, y);
    for (int32_t k = w->beneath - 1; k >= 0; k--) {
        const float *share = oro_view_row(&block->in[OVER], k, y);
        float *row = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < block->rect.width; i++)
            row[i] = rest[i] * share[i];
    }
}

/* A block's rows are too short for the processor to notice that it is reading many maps at once. */
static void prefetch_row(const oro_block *block, int32_t input, int32_t y)
{
    enum { CACHE_LINE = 16 /* floats */ };
    for (int32_t x = 0; y < block->rect.height && x < block->rect.width; x += CACHE_LINE)
        __builtin_prefetch(oro_view_row(&block->in[input], 0, y) + x);
}

static void custom_row(const weights *w, const oro_block *block, int32_t y, const ground *row,
                       float *spare)
{
    const layer *layers = w->layer.items;
    for (int32_t k = 0; k < w->layer.count; k++) {
        prefetch_row(block, layers[k].mask, y + 1);
        match_layer(&layers[k], row, oro_view_row(&block->in[layers[k].mask], 0, y),
                    oro_view_row(block->out, w->beneath + k, y));
    }
    const size_t bytes = (size_t)row->count * sizeof *spare;
    if (w->overlap == OVERLAP_COVER) {
        stack_layers(block, y, w->beneath ? w->beneath : 1, spare);
        memcpy(oro_view_row(block->out, 0, y), spare, bytes);
    } else {
        for (int32_t k = 0; k < w->beneath; k++)
            memset(oro_view_row(block->out, k, y), 0, bytes);
        share_out(block, y, 1, spare);
    }
    divide_rest(w, block, y);
}

static span standard_span(const weights *w, const oro_node *node)
{
    const oro_port *in = node->in[0];
    const bool has_shore = !w->range.count && in->low < w->sea_level && w->sea_level < in->high;
    const double ashore[] = {w->sea_level, in->high};
    return span_of(node, has_shore ? (oro_numbers){ashore, 2} : w->range);
}

static void weights_block(const void *self, const oro_block *block)
{
    const weights *w = self;
    const int32_t count = block->rect.width;
    const oro_view *out = block->out;
    const span range = standard_span(w, block->node);
    float *spare = oro_scratch(block->node, count, sizeof(float));
    ground row = {count, NULL, gradient_for(block), oro_scratch(block->node, count, sizeof(float))};

    for (int32_t y = 0; y < block->rect.height; y++) {
        row.height = oro_view_row(block->in, 0, y);
        if (w->needs_slopes) {
            gradient_row(block, y, row.rise);
            measure_slopes(&row);
        }
        if (w->layer.count > 0)
            custom_row(w, block, y, &row, spare);
        else
            standard_row(w, range, &row, oro_view_row(out, SAND, y), oro_view_row(out, GRASS, y),
                         oro_view_row(out, ROCK, y), oro_view_row(out, SNOW, y));
    }
}

const oro_node_type weights_node =
    ORO_NODE(weights, attrs, .name = "weights", .flags = ORO_LOCAL, .prepare = weights_prepare,
             .block = weights_block,
             .doc = "A splat map: weights from height and slope. Without children the layers are "
                    "sand, grass, rock "
                    "and snow, from low to high, with rock on all steep ground.",
             .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
                        "<weights id=\"splat\" in=\"hills\">\n"
                        "  <layer name=\"grass\"/>\n"
                        "  <layer name=\"forest\" height=\"40 250\" slope=\"0 25\"/>\n"
                        "  <layer name=\"snow\" height=\"380\"/>\n"
                        "  <layer name=\"rock\" slope=\"35\"/>\n"
                        "</weights>\n"
                        "<preview in=\"hills\" weights=\"splat\" file=\"example.png\"/>");

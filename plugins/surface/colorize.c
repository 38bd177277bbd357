/* A color map from heights or from weights. */
#include "layers.h"

/* Up to here a vector pass for each stop is faster than a search for each sample. */
enum { FEW_STOPS = 24 };

typedef struct {
    float at;
    oro_color color;
} stop;

typedef struct {
    oro_color color;
    int32_t mask;
} paint;

typedef struct {
    int32_t palette;
    oro_numbers range;
    oro_children stop, paint;
} colorize;

static const oro_attr stop_attrs[] = {
    ORO_FLOAT(stop, at, NULL, .flags = ORO_REQUIRED, .unit = "m",
              .doc = "The input's value, no lower than at the stop before."),
    ORO_COLOR(stop, color, NULL, .flags = ORO_REQUIRED, .doc = "The color there."),
};

static const oro_attr paint_attrs[] = {
    ORO_COLOR(paint, color, NULL, .flags = ORO_REQUIRED, .doc = "Its color; alpha thins it."),
    ORO_CHILD_INPUT(paint, mask, ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
                    .doc = "Where it lies, 0 to 1."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER,
              .doc = "Heights, a mask, or weights, whose layers are mixed in their own colors."),
    ORO_OUTPUT("colors", ORO_LAYERS, .kind = ORO_KIND_COLOR,
               .doc = "sRGB red, green and blue, with alpha if a stop is translucent."),
    ORO_CHOICE(colorize, palette, "natural", PALETTE_NAMES,
               .doc = "The colors from low to high, if there are no stops."),
    ORO_NUMBERS(colorize, range, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "The heights that the palette spans. By default the input's own."),
    ORO_CHILDREN(colorize, stop, stop, stop_attrs, .doc = "A point of your own gradient."),
    ORO_CHILDREN(colorize, paint, paint, paint_attrs,
                 .doc = "A color laid over the result, and over the paints before it."),
};

static void colorize_prepare(void *self, oro_node *node)
{
    static const char *const names[] = {"r", "g", "b", "a"};
    const colorize *c = self;
    const stop *stops = c->stop.items;
    oro_port *in = node->in[0], *out = node->out[0];
    require_rising(node, "range", c->range);
    if (in->type == ORO_LAYERS && c->stop.count > 0)
        oro_fail(node, "stops need a heightmap, but \"in\" gives layers; take one with <channel>");
    in->needs_range = in->type == ORO_HEIGHTMAP && c->stop.count == 0 && c->range.count == 0;
    out->names = names;
    out->channels = 3;
    for (int64_t k = 0; k < c->stop.count; k++) {
        if (k > 0 && stops[k].at < stops[k - 1].at)
            oro_fail(node, "the stop at %g follows one at %g; list them from low to high",
                     stops[k].at, stops[k - 1].at);
        if (stops[k].color.a < 1)
            out->channels = 4;
    }
}

/* One row of the output, and a spare one that says how much of a color to mix in. */
typedef struct {
    int32_t count, channels;
    float *parts[4];
    float *amount;
} canvas;

static void fill(const canvas *row, oro_color color)
{
    const float parts[] = {color.r, color.g, color.b, color.a};
    for (int32_t k = 0; k < row->channels; k++)
        for (int32_t i = 0; i < row->count; i++)
            row->parts[k][i] = parts[k];
}

static float mixed(float under, float over, float amount)
{
    return oro_minf(under * (1 - amount) + over * amount, 1);
}

static void mix_in(const canvas *row, oro_color color)
{
    const float parts[] = {color.r, color.g, color.b, color.a}, *amount = row->amount;
    for (int32_t k = 0; k < row->channels; k++) {
        float *restrict out = row->parts[k];
        for (int32_t i = 0; i < row->count; i++)
            out[i] = mixed(out[i], parts[k], amount[i]);
    }
}

static void ramp_to(const canvas *row, const float *values, span ramp, oro_color color)
{
    for (int32_t i = 0; i < row->count; i++)
        row->amount[i] = span_fraction(ramp, values[i]);
    mix_in(row, color);
}

/* From the stop before. */
static span ramp_of(const stop *stops, int64_t k)
{
    return (span){stops[k - 1].at, 1 / oro_maxf(stops[k].at - stops[k - 1].at, 1e-30f)};
}

/* The last stop whose ramp starts below a height, or 0. */
static int64_t last_ramp(const stop *stops, int64_t count, float height)
{
    int64_t last = 0;
    for (int64_t left = count; left > 1; left -= left / 2)
        last += stops[last + left / 2 - 1].at < height ? left / 2 : 0;
    return last;
}

/* Gives the bits of color_by_stops. Rounding can leave a ramp just short of its end, and then the
 * one before still shows. */
static void color_by_search(const canvas *row, const float *heights, const stop *stops,
                            int64_t count)
{
    for (int32_t i = 0; i < row->count; i++) {
        const int64_t last = last_ramp(stops, count, heights[i]);
        int64_t k = last;
        while (k > 0 && span_fraction(ramp_of(stops, k), heights[i]) < 1)
            k--;
        oro_color color = stops[k].color;
        while (k++ < last) {
            const oro_color next = stops[k].color;
            const float amount = span_fraction(ramp_of(stops, k), heights[i]);
            color = (oro_color){mixed(color.r, next.r, amount), mixed(color.g, next.g, amount),
                                mixed(color.b, next.b, amount), mixed(color.a, next.a, amount)};
        }
        const float parts[] = {color.r, color.g, color.b, color.a};
        for (int32_t channel = 0; channel < row->channels; channel++)
            row->parts[channel][i] = parts[channel];
    }
}

static void color_by_stops(const canvas *row, const float *heights, const stop *stops,
                           int64_t count)
{
    fill(row, stops[0].color);
    for (int64_t k = 1; k < count; k++)
        ramp_to(row, heights, ramp_of(stops, k), stops[k].color);
}

static void color_by_palette(const canvas *row, const float *heights, span range, int32_t palette,
                             float *restrict fractions)
{
    const float steps = PALETTE_STOPS - 1;
    for (int32_t i = 0; i < row->count; i++)
        fractions[i] = span_fraction(range, heights[i]);
    fill(row, palette_stop(palette, 0));
    for (int32_t k = 1; k < PALETTE_STOPS; k++)
        ramp_to(row, fractions, (span){(float)(k - 1) / steps, steps}, palette_stop(palette, k));
}

/* A running weighted mean, so that the layers need not sum to 1. */
static void color_by_layers(const canvas *row, const oro_block *block, int32_t y,
                            float *restrict sum)
{
    const oro_port *in = block->node->in[0];
    fill(row, layer_color(in, 0));
    memset(sum, 0, (size_t)row->count * sizeof *sum);
    for (int32_t k = 0; k < in->channels; k++) {
        const float *weights = oro_view_row(block->in, k, y);
        for (int32_t i = 0; i < row->count; i++) {
            const float weight = oro_clampf(weights[i], 0, 1);
            sum[i] += weight;
            row->amount[i] = weight / oro_maxf(sum[i], 1e-20f);
        }
        mix_in(row, layer_color(in, k));
    }
}

static void lay_paint(const canvas *row, const float *mask, oro_color color)
{
    for (int32_t i = 0; i < row->count; i++)
        row->amount[i] = oro_clampf(mask[i], 0, 1) * color.a;
    color.a = 1;
    mix_in(row, color);
}

static void colorize_block(const void *self, const oro_block *block)
{
    const colorize *c = self;
    const paint *paints = c->paint.items;
    oro_node *node = block->node;
    canvas row = {.count = block->rect.width, .channels = node->out[0]->channels == 4 ? 4 : 3};
    row.amount = oro_scratch(node, row.count, sizeof(float));
    float *spare = oro_scratch(node, row.count, sizeof(float));

    for (int32_t y = 0; y < block->rect.height; y++) {
        const float *heights = oro_view_row(block->in, 0, y);
        for (int32_t k = 0; k < row.channels; k++)
            row.parts[k] = oro_view_row(block->out, k, y);
        if (node->in[0]->type == ORO_LAYERS)
            color_by_layers(&row, block, y, spare);
        else if (c->stop.count > FEW_STOPS)
            color_by_search(&row, heights, c->stop.items, c->stop.count);
        else if (c->stop.count > 0)
            color_by_stops(&row, heights, c->stop.items, c->stop.count);
        else
            color_by_palette(&row, heights, span_of(node, c->range), c->palette, spare);
        for (int64_t k = 0; k < c->paint.count; k++)
            lay_paint(&row, oro_view_row(&block->in[paints[k].mask], 0, y), paints[k].color);
    }
}

const oro_node_type colorize_node = ORO_NODE(
    colorize, attrs, .name = "colorize", .flags = ORO_LOCAL, .prepare = colorize_prepare,
    .block = colorize_block,
    .doc = "A color map: heights through a palette or a gradient, or weights in their own colors.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
               "<colorize id=\"tints\" in=\"hills\">\n"
               "  <stop at=\"0\" color=\"#d8c48f\"/>\n"
               "  <stop at=\"120\" color=\"#b5653c\"/>\n"
               "  <stop at=\"450\" color=\"#f3e6d0\"/>\n"
               "</colorize>\n"
               "<preview in=\"hills\" colors=\"tints\" file=\"example.png\"/>");

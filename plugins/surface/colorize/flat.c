/* Colors that follow from the first input alone. */
#include "surface/colorize/colorize.h"

/* Up to here a vector pass for each stop is faster than a search for each sample. */
enum { FEW_STOPS = 24 };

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

/* Gives the bits of a pass for each stop. Rounding can leave a ramp just short of its end, and then
 * the one before still shows. */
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

void color_by_stops(const canvas *row, const float *values, const stop *stops, int64_t count)
{
    if (count > FEW_STOPS) {
        color_by_search(row, values, stops, count);
        return;
    }
    fill(row, stops[0].color);
    for (int64_t k = 1; k < count; k++)
        ramp_to(row, values, ramp_of(stops, k), stops[k].color);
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

void color_flatly(const colorize *c, const oro_block *block, int32_t y, const canvas *row)
{
    oro_node *node = block->node;
    const uint64_t mark = oro_scratch_mark(node);
    float *spare = oro_scratch(node, row->count, sizeof *spare);
    const float *heights = oro_view_row(block->in, 0, y);
    if (has_weights(node->in[IN]))
        color_by_layers(row, block, y, spare);
    else if (node->in[IN]->type == ORO_LAYERS)
        for (int32_t k = 0; k < row->channels; k++)
            memcpy(row->parts[k], oro_view_row(block->in, k, y),
                   (size_t)row->count * sizeof(float));
    else if (c->stop.count > 0)
        color_by_stops(row, heights, c->stop.items, c->stop.count);
    else
        color_by_palette(row, heights, span_of(node, c->range), c->palette, spare);
    oro_scratch_rewind(node, mark);
}

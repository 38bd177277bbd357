/* What the nodes that make layers have in common. */
#ifndef SURFACE_LAYERS_H
#define SURFACE_LAYERS_H

#include <orograph/kit/palette.h>
#include <orograph/math.h>

enum { MOST_LAYERS = 256 };

/* The names and colors of a node's first output, while prepare collects them. */
typedef struct {
    oro_node *node;
    const char **names;
    oro_color *colors;
} legend;

static inline legend legend_begin(oro_node *node, int64_t count)
{
    if (count > MOST_LAYERS)
        oro_fail(node, "has %lld layers, but the limit is %d", (long long)count, MOST_LAYERS);
    const legend list = {node, oro_alloc(node, count, sizeof(char *)),
                         oro_alloc(node, count, sizeof(oro_color))};
    node->out[0]->channels = 0;
    node->out[0]->names = list.names;
    node->out[0]->colors = list.colors;
    return list;
}

/* Adds a layer. Its name may become part of a file's, and its color may be absent. */
static inline void legend_add(const legend *list, const char *name, oro_color color)
{
    const int32_t position = list->node->out[0]->channels++;
    if (!*name)
        oro_fail(list->node, "layer %d needs a \"name\" that is not empty", position + 1);
    for (const char *c = name; *c; c++)
        if (*c == '/' || *c == '\\' || (unsigned char)*c < ' ' || *c == 127)
            oro_fail(list->node, "the name of layer %d may hold no slash or control character",
                     position + 1);
    for (int32_t k = 0; k < position; k++)
        if (strcmp(list->names[k], name) == 0)
            oro_fail(list->node, "two layers are named \"%s\"; rename one", name);
    list->names[position] = name;
    list->colors[position] = oro_given(color.r) ? color : swatch_for(name, position);
}

/* Makes one row of a block's masks sum to 1. Where they sum to less than `least`, the first takes
 * the difference. `sum` has room for a row. */
static inline void share_out(const oro_block *block, int32_t y, float least, float *restrict sum)
{
    const int32_t count = block->rect.width, layers = block->node->out[0]->channels;
    memset(sum, 0, (size_t)count * sizeof *sum);
    for (int32_t k = 0; k < layers; k++) {
        const float *row = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < count; i++)
            sum[i] += row[i];
    }
    float *first = oro_view_row(block->out, 0, y);
    for (int32_t i = 0; i < count; i++) {
        first[i] += oro_maxf(least - sum[i], 0);
        sum[i] = oro_maxf(sum[i], least);
    }
    for (int32_t k = 0; k < layers; k++) {
        float *row = oro_view_row(block->out, k, y);
        for (int32_t i = 0; i < count; i++)
            row[i] = oro_minf(row[i] / sum[i], 1);
    }
}

/* Refuses a list of two numbers that are the wrong way round. */
static inline void require_rising(oro_node *node, const char *name, oro_numbers pair)
{
    if (pair.count == 2 && pair.values[0] > pair.values[1])
        oro_fail(node, "\"%s\" must give the low end first: write \"%g %g\"", name, pair.values[1],
                 pair.values[0]);
}

/* Takes values from low..high to 0..1, and the rest to the nearer end. */
typedef struct {
    float low, scale;
} span;

/* The span of a `range` attribute, or else of the first input. An empty one takes all to 0. */
static inline span span_of(const oro_node *node, oro_numbers range)
{
    const double low = range.count ? range.values[0] : node->in[0]->low;
    const double high = range.count ? range.values[1] : node->in[0]->high;
    return (span){(float)low, high > low ? (float)oro_min(1 / (high - low), 1e30) : 0};
}

static inline float span_fraction(span range, float value)
{
    return oro_clampf(oro_minf(oro_maxf(value - range.low, 0), 3e38f) * range.scale, 0, 1);
}

#endif

/* A color map from heights, weights or other colors, which may be shaded by the ground. */
#include "surface/colorize/colorize.h"

enum { MODE_OVER, MODE_MULTIPLY };

#define USUAL_ROUGHNESS 0.9f

typedef struct {
    oro_color color;
    int32_t in, mask, mode;
} paint;

static const oro_attr stop_attrs[] = {
    ORO_FLOAT(stop, at, NULL, .flags = ORO_REQUIRED, .unit = "m",
              .doc = "The input's value, no lower than at the stop before. A layer's gradient runs "
                     "from 0, on damp and deep ground, to 1, on dry and worn."),
    ORO_COLOR(stop, color, NULL, .flags = ORO_REQUIRED, .doc = "The color there."),
    ORO_TEXT(stop, layer, NULL, .doc = "With weights: the layer whose gradient it belongs to."),
};

static const oro_attr layer_attrs[] = {
    ORO_TEXT(layer, name, NULL, .flags = ORO_REQUIRED, .doc = "One of the input's layers."),
    ORO_CHOICE(layer, material, NULL, MATERIAL_NAMES,
               .doc = "The kind of ground that it is shaded as; `plain` is not shaded. By default "
                      "it follows the name."),
    ORO_CHILD_INPUT(layer, picture, ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
                    .doc = "A photograph, from `read` with as=\"color\", whose colors it takes: "
                           "the dark ones for damp ground, and the pale for dry."),
};

static const oro_attr paint_attrs[] = {
    ORO_COLOR(paint, color, NULL, .doc = "Its color; alpha thins it."),
    ORO_CHILD_INPUT(paint, in, ORO_RASTER, .flags = ORO_OPTIONAL,
                    .doc = "A color map, or a mask as gray, in place of a color."),
    ORO_CHILD_INPUT(paint, mask, ORO_HEIGHTMAP, .preset = "1", .kind = ORO_KIND_MASK,
                    .doc = "Where it lies, 0 to 1."),
    ORO_CHOICE(paint, mode, "over", "over multiply",
               .doc = "Whether it covers what is beneath, or darkens it."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER,
              .doc = "Heights, a mask, a color map, or weights, whose layers are mixed in their "
                     "own colors."),
    ORO_INPUT("ground", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS,
              .doc = "Shades each layer as it would look on this ground from the air: by damp, sun "
                     "and depth of soil, with streaks down the slope and beds in the rock."),
    ORO_INPUT("damp", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "A mask of ground that is wetter than its shape tells, such as `erode`'s "
                     "flow."),
    ORO_INPUT("beds", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "The `beds` of `strata`, so that the rock's bands are those of its cliffs."),
    ORO_OUTPUT("colors", ORO_LAYERS, .kind = ORO_KIND_COLOR,
               .doc =
                   "sRGB red, green and blue, with alpha if a stop or the input is translucent."),
    ORO_OUTPUT("roughness", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "For `triangulate`: 1 is matte. Given `ground`, it is lower on snow and on "
                      "wet rock."),
    ORO_CHOICE(colorize, palette, "natural", PALETTE_NAMES,
               .doc = "The colors from low to high, if there are no stops."),
    ORO_NUMBERS(colorize, range, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "The heights that the palette spans. By default the input's own."),
    ORO_FLOAT(colorize, variation, "1", .min = "0", .max = "4", .slider = "0 2",
              .doc = "Scales all that `ground` does to the colors."),
    ORO_FLOAT(colorize, sun, "180", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the sun is at noon, clockwise from north. Slopes that face it are "
                     "drier; no light is painted in."),
    ORO_FLOAT(colorize, dip, "15", .min = "0", .max = "90", .unit = "degrees", .slider = "0 90",
              .doc = "The tilt of the rock's beds, as in `weather`."),
    ORO_FLOAT(colorize, dip_direction, "120", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "The way that they sink, clockwise from north."),
    ORO_CHILDREN(colorize, stop, stop, stop_attrs, .doc = "A point of your own gradient."),
    ORO_CHILDREN(colorize, layer, layer, layer_attrs, .doc = "How one layer of weights is shaded."),
    ORO_CHILDREN(colorize, paint, paint, paint_attrs,
                 .doc = "A color or a color map laid over the result, and over the paints before "
                        "it."),
};

static void check_stops(const colorize *c, oro_node *node)
{
    const stop *stops = c->stop.items;
    for (int64_t k = 0; k < c->stop.count; k++) {
        if (stops[k].layer && !has_weights(node->in[IN]))
            oro_fail(node, "a stop names the layer \"%s\", but \"in\" gives no weights",
                     stops[k].layer);
        if (!stops[k].layer && node->in[IN]->type == ORO_LAYERS)
            oro_fail(node, "stops need a heightmap, but \"in\" gives layers; take one with "
                           "<channel>, or give each stop a \"layer\"");
        int64_t before = k - 1;
        while (before >= 0 && stops[k].layer && strcmp(stops[before].layer, stops[k].layer) != 0)
            before--;
        if (before >= 0 && stops[k].at < stops[before].at)
            oro_fail(node, "the stop at %g follows one at %g; list them from low to high",
                     stops[k].at, stops[before].at);
    }
}

static void check_paints(const colorize *c, oro_node *node)
{
    const paint *paints = c->paint.items;
    for (int64_t k = 0; k < c->paint.count; k++) {
        const oro_port *in = node->in[paints[k].in];
        if (oro_given(paints[k].color.r) == (in->type != 0))
            oro_fail(node, "paint %lld needs a \"color\" or an \"in\", and not both",
                     (long long)k + 1);
        if (has_weights(in))
            oro_fail(node,
                     "the \"in\" of paint %lld gives layers that are no colors; make those "
                     "with another <colorize>",
                     (long long)k + 1);
    }
}

static int32_t channels_of(const colorize *c, const oro_port *in)
{
    const stop *stops = c->stop.items;
    bool is_translucent = in->kind == ORO_KIND_COLOR && in->channels == 4;
    for (int64_t k = 0; k < c->stop.count; k++)
        is_translucent |= stops[k].color.a < 1;
    return is_translucent ? 4 : 3;
}

static void prepare(void *self, oro_node *node)
{
    static const char *const names[] = {"r", "g", "b", "a"};
    colorize *c = self;
    oro_port *in = node->in[IN];
    require_rising(node, "range", c->range);
    check_stops(c, node);
    check_paints(c, node);
    in->needs_range = in->type == ORO_HEIGHTMAP && c->stop.count == 0 && c->range.count == 0;
    node->out[COLORS]->names = names;
    node->out[COLORS]->channels = channels_of(c, in);
    if (node->in[GROUND]->type) {
        plan_looks(c, node);
        plan_survey(c, node);
    } else if (node->in[DAMP]->type || node->in[BEDS]->type || c->layer.count > 0 ||
               (has_weights(in) && c->stop.count > 0)) {
        oro_fail(node, "\"damp\", \"beds\", <layer> and a layer's stops need \"ground\"");
    }
}

static void build(void *self, oro_node *node)
{
    if (node->in[GROUND]->type)
        make_looks(self, node);
}

/* `over` has a row for each of red, green and blue, which `gains` multiply. */
static void blend(const canvas *row, int32_t mode, const float *const over[3], const float gains[3])
{
    const float *amount = row->amount;
    for (int32_t k = 0; k < 3; k++) {
        float *restrict out = row->parts[k];
        for (int32_t i = 0; i < row->count; i++) {
            const float top = oro_clampf(over[k][i], 0, 1) * gains[k];
            out[i] = oro_minf(out[i] * (1 - amount[i]) +
                                  top * (mode == MODE_MULTIPLY ? out[i] : 1) * amount[i],
                              1);
        }
    }
    for (int32_t i = 0; row->channels == 4 && mode == MODE_OVER && i < row->count; i++)
        row->parts[3][i] = oro_minf(row->parts[3][i] * (1 - amount[i]) + amount[i], 1);
}

static void lay_paint(const canvas *row, const oro_block *block, int32_t y, const paint *p,
                      const float *ones)
{
    const oro_port *in = block->node->in[p->in];
    const oro_view *map = &block->in[p->in];
    const oro_color color = in->type ? (oro_color){1, 1, 1, 1} : p->color;
    const float *mask = oro_view_row(&block->in[p->mask], 0, y), *over[3];
    const float *alpha = in->type && in->channels == 4 ? oro_view_row(map, 3, y) : ones;
    for (int32_t i = 0; i < row->count; i++)
        row->amount[i] = oro_clampf(mask[i], 0, 1) * color.a * oro_clampf(alpha[i], 0, 1);
    for (int32_t k = 0; k < 3; k++)
        over[k] = in->type ? oro_view_row(map, k % in->channels, y) : ones;
    blend(row, p->mode, over, (float[]){color.r, color.g, color.b});
}

static void move_to_row(canvas *row, const oro_block *block, int32_t y)
{
    for (int32_t k = 0; k < row->channels; k++)
        row->parts[k] = oro_view_row(&block->out[COLORS], k, y);
}

static void block(const void *self, const oro_block *b)
{
    const colorize *c = self;
    const paint *paints = c->paint.items;
    oro_node *node = b->node;
    const bool is_shaded = node->in[GROUND]->type;
    canvas row = {.count = b->rect.width, .channels = node->out[COLORS]->channels == 4 ? 4 : 3};
    row.amount = oro_scratch(node, row.count, sizeof(float));
    for (int32_t y = 0; y < b->rect.height && !(is_shaded && has_weights(node->in[IN])); y++) {
        move_to_row(&row, b, y);
        color_flatly(c, b, y, &row);
    }
    if (is_shaded)
        shade_ground(c, b);
    else if (node->out[ROUGHNESS]->wanted)
        oro_view_fill(b->out[ROUGHNESS], b->rect, USUAL_ROUGHNESS);

    const patch ones = patch_filled(node, (patch){.rect = {0, 0, row.count, 1}}, 1);
    for (int32_t y = 0; y < b->rect.height; y++) {
        move_to_row(&row, b, y);
        for (int64_t k = 0; k < c->paint.count; k++)
            lay_paint(&row, b, y, &paints[k], ones.view.data);
    }
}

static void describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const colorize *c = self;
    const layer *layers = c->layer.items;
    oro_key_add_attributes(node, key);
    for (int64_t k = 0; k < c->layer.count; k++)
        oro_key_add_input(node, key, layers[k].picture, 0, NULL);
    if (node->in[GROUND]->type)
        describe_survey(c, node, *rect, key);
}

const oro_node_type colorize_node = ORO_NODE(
    colorize, attrs, .name = "colorize", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .build = build, .block = block, .describe = describe,
    .doc = "A color map: heights through a palette or a gradient, or weights in their own colors. "
           "Given the ground, each layer gets the many shades that it has from the air.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
               "<weights id=\"cover\" in=\"hills\">\n"
               "  <layer name=\"grass\"/>\n"
               "  <layer name=\"forest\" height=\"-900 50\" height-blend=\"300\"/>\n"
               "  <layer name=\"rock\" slope=\"35\"/>\n"
               "</weights>\n"
               "<colorize id=\"tints\" in=\"cover\" ground=\"hills\"/>\n"
               "<preview in=\"hills\" colors=\"tints\" sea=\"false\" file=\"example.png\"/>");

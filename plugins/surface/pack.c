/* Masks into layers. */
#include "layers.h"

typedef struct {
    const char *name;
    oro_color color;
    int32_t in;
} layer;

typedef struct {
    int32_t normalize;
    oro_children layer;
} pack;

enum { RED, GREEN, BLUE, ALPHA, COLOR_INPUTS };

static const oro_attr layer_attrs[] = {
    ORO_TEXT(layer, name, NULL, .flags = ORO_REQUIRED, .doc = "The name of the channel."),
    ORO_CHILD_INPUT(layer, in, ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "Its mask."),
    ORO_COLOR(layer, color, NULL, .doc = "Its color in previews. By default it follows the name."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("r", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "Red; 0 if absent."),
    ORO_INPUT("g", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "Green; 0 if absent."),
    ORO_INPUT("b", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "Blue; 0 if absent."),
    ORO_INPUT("a", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "Alpha; left out if absent."),
    ORO_OUTPUT("layers", ORO_LAYERS, .kind = ORO_KIND_MASK, .doc = "The masks, cut to 0..1."),
    ORO_BOOL(pack, normalize, "false",
             .doc = "Makes splat weights: divides by the sum. Where all are 0 the first is 1."),
    ORO_CHILDREN(pack, layer, layer, layer_attrs,
                 .doc = "A named layer, in place of r, g, b and a."),
};

static void name_colors(oro_node *node)
{
    static const char *const names[] = {"r", "g", "b", "a"};
    static const uint32_t colors[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffffff};
    const int32_t count = node->in[ALPHA]->type ? 4 : 3;
    const legend list = legend_begin(node, count);
    for (int32_t k = 0; k < count; k++)
        legend_add(&list, names[k], hex_color(colors[k]));
    node->out[0]->kind = ORO_KIND_COLOR;
}

static void pack_prepare(void *self, oro_node *node)
{
    const pack *p = self;
    const layer *layers = p->layer.items;
    int has_colors = 0;
    for (int32_t k = 0; k < COLOR_INPUTS; k++)
        has_colors |= node->in[k]->type != 0;
    if (has_colors == (p->layer.count > 0))
        oro_fail(node, "needs either masks in \"r\", \"g\", \"b\" and \"a\", or children such as "
                       "<layer name=\"rock\" in=\"cliffs\"/>, and not both");
    if (has_colors) {
        name_colors(node);
    } else {
        const legend list = legend_begin(node, p->layer.count);
        for (int64_t k = 0; k < p->layer.count; k++)
            legend_add(&list, layers[k].name, layers[k].color);
    }
    if (p->normalize)
        node->out[0]->kind = ORO_KIND_WEIGHTS;
}

static void copy_mask(const oro_view *mask, int32_t y, int32_t count, float *restrict out)
{
    if (!mask->data) {
        memset(out, 0, (size_t)count * sizeof *out);
        return;
    }
    const float *in = oro_view_row(mask, 0, y);
    for (int32_t i = 0; i < count; i++)
        out[i] = oro_clampf(in[i], 0, 1);
}

static void pack_block(const void *self, const oro_block *block)
{
    const pack *p = self;
    const layer *layers = p->layer.items;
    float *sum = oro_scratch(block->node, block->rect.width, sizeof(float));
    for (int32_t y = 0; y < block->rect.height; y++) {
        for (int32_t k = 0; k < block->node->out[0]->channels; k++)
            copy_mask(&block->in[p->layer.count ? layers[k].in : k], y, block->rect.width,
                      oro_view_row(block->out, k, y));
        if (p->normalize)
            share_out(block, y, 1e-20f, sum);
    }
}

const oro_node_type pack_node = ORO_NODE(
    pack, attrs, .name = "pack", .flags = ORO_LOCAL, .prepare = pack_prepare, .block = pack_block,
    .doc = "Packs masks into layers: the channels of one image, or splat weights.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"500\"/>\n"
               "<perlin id=\"woods\" wavelength=\"900\" amplitude=\"8\" seed=\"1\"/>\n"
               "<pack id=\"splat\" normalize=\"true\">\n"
               "  <layer name=\"grass\" in=\"0.2\"/>\n"
               "  <layer name=\"forest\" in=\"woods\"/>\n"
               "</pack>\n"
               "<preview in=\"hills\" weights=\"splat\" file=\"example.png\"/>");

/* Pushes a raster sideways. */
#include "displacement.h"

typedef struct {
    double distance, wavelength;
    int32_t octaves;
    float gain;
} warp;

enum { IN_RASTER, IN_X, IN_Y };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .access = ORO_ANYWHERE, .doc = "The heightmap or layers."),
    ORO_INPUT("warp-x", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE, .unit = "m",
              .doc = "How far to the east each sample is taken from."),
    ORO_INPUT("warp-y", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE, .unit = "m",
              .doc = "How far to the south each sample is taken from."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME, .doc = "The same, warped."),
    ORO_DOUBLE(warp, distance, NULL, .min = "0", .unit = "m",
               .doc = "The peak push of the built-in noise's first octave. By default a fifth of "
                      "the wavelength, or "
                      "none where warp-x or warp-y is given."),
    ORO_DOUBLE(warp, wavelength, "1500", .above = "0", .unit = "m",
               .doc = "The size of that octave's bends."),
    ORO_INT(warp, octaves, "4", .min = "1", .max = "32",
            .doc = "How many sizes of bend there are, each half the last."),
    ORO_FLOAT(warp, gain, "0.5", .min = "0", .max = "1",
              .doc = "Each octave's push, as a share of the last's."),
};

static void warp_prepare(void *self, oro_node *node)
{
    warp *w = self;
    if (!oro_given(w->distance))
        w->distance = node->in[IN_X]->type || node->in[IN_Y]->type ? 0 : w->wavelength / 5;
    node->in[IN_RASTER]->halo =
        (int32_t)oro_min(w->distance / node->grid.spacing + SAMPLER_RIM, 1 << 20);
}

/* The columns (for IN_X) or rows (for IN_Y) that the samples of a part come from. */
static void push(const warp *w, const oro_block *block, oro_rect part, int32_t axis,
                 double *restrict positions)
{
    static const float none[SAMPLER_TILE];
    const oro_grid *grid = &block->node->grid;
    const oro_rect rect = {block->rect.x + part.x, block->rect.y + part.y, part.width, part.height};
    const double distance = w->distance, per_meter = 1 / grid->spacing;
    const fbm noise = {oro_hash(block->node->seed, axis), w->wavelength,
                       distance > 0 ? w->octaves : 0, w->gain};
    float displacement[SAMPLER_TILE * SAMPLER_TILE];
    noise_displacement(&noise, grid, rect, displacement);

    for (int32_t y = 0, k = 0; y < rect.height; y++, k += rect.width) {
        const float *given =
            block->in[axis].data ? oro_view_row(&block->in[axis], 0, part.y + y) + part.x : none;
        const double first = (double)(axis == IN_X ? rect.x : rect.y + y), advance = axis == IN_X;
        for (int32_t i = 0; i < rect.width; i++)
            positions[k + i] =
                first + advance * i +
                sampler_snap((displacement[k + i] * distance + given[i]) * per_meter);
    }
}

static void warp_locate(const void *self, const oro_block *block, oro_rect part, double *columns,
                        double *rows)
{
    push(self, block, part, IN_X, columns);
    push(self, block, part, IN_Y, rows);
}

static void warp_block(const void *self, const oro_block *block)
{
    sampler_block(self, block, warp_locate, NAN);
}

const oro_node_type warp_node = ORO_NODE(
    warp, attrs, .name = "warp", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = warp_prepare,
    .block = warp_block,
    .doc = "Pushes a raster sideways, by a noise of its own or by two maps. It makes plain "
           "outlines look natural.",
    .example =
        "<shape id=\"cone\" type=\"cone\" height=\"900\" base=\"-300\" radius=\"3600\"/>\n"
        "<warp id=\"island\" in=\"cone\" distance=\"1200\" wavelength=\"2500\" octaves=\"7\"/>\n"
        "<preview in=\"island\" file=\"example.png\"/>");

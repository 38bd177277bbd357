/* Pushes a raster sideways. */
#include "common/noise.h"
#include "sampler.h"

typedef struct {
    double distance, wavelength;
    int32_t octaves;
    float gain;
} warp;

enum { IN_RASTER, IN_X, IN_Y };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .access = ORO_ANYWHERE, .doc = "The heightmap or layers."),
    ORO_INPUT("warp-x", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m",
              .doc = "How far to the east each sample is taken from."),
    ORO_INPUT("warp-y", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m",
              .doc = "How far to the south each sample is taken from."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME, .doc = "The same, warped."),
    ORO_DOUBLE(warp, distance, NULL, .min = "0", .max = "1e12", .unit = "m",
               .doc = "The peak push of the built-in noise's first octave. By default a fifth of "
                      "the wavelength, or "
                      "none where warp-x or warp-y is given."),
    ORO_DOUBLE(warp, wavelength, "1500", LENGTH, .doc = "The size of that octave's bends."),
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
}

/* Adds the push along one axis to a row of positions. (x, y) counts from the block's corner. */
static void push_row(const warp *w, const oro_block *block, int32_t axis, int64_t x, int64_t y,
                     int32_t count, double *positions)
{
    const oro_grid *grid = &block->node->grid;
    const fbm bends = {oro_hash(block->node->seed, axis), w->wavelength, w->octaves, w->gain};
    const double distance = w->distance, per_meter = 1 / grid->spacing;
    float noise[SAMPLER_TILE] = {0}, given[SAMPLER_TILE] = {0};
    if (distance > 0)
        fbm_row(&bends, grid, block->rect.x + x, block->rect.y + y, count, noise);
    if (block->in[axis].data)
        memcpy(given, oro_view_row(&block->in[axis], 0, y) + x, (size_t)count * sizeof *given);
    for (int32_t i = 0; i < count; i++)
        positions[i] += sampler_snap((noise[i] * distance + given[i]) * per_meter);
}

static void warp_locate(const void *self, const oro_block *block, oro_rect part, double *columns,
                        double *rows)
{
    for (int64_t y = part.y; y < part.y + part.height;
         y++, columns += part.width, rows += part.width) {
        for (int32_t i = 0; i < part.width; i++) {
            columns[i] = (double)(block->rect.x + part.x) + i;
            rows[i] = (double)(block->rect.y + y);
        }
        push_row(self, block, IN_X, part.x, y, part.width, columns);
        push_row(self, block, IN_Y, part.x, y, part.width, rows);
    }
}

static void warp_block(const void *self, const oro_block *block)
{
    sampler_block(self, block, warp_locate, NAN);
}

const oro_node_type warp_node = ORO_NODE(
    warp, attrs, .name = "warp", .flags = ORO_SEEDED, .prepare = warp_prepare, .block = warp_block,
    .doc = "Pushes a raster sideways, by a noise of its own or by two maps. It makes plain "
           "outlines look natural.",
    .example =
        "<shape id=\"cone\" type=\"cone\" height=\"900\" base=\"-300\" radius=\"3600\"/>\n"
        "<warp id=\"island\" in=\"cone\" distance=\"700\" wavelength=\"2500\" octaves=\"7\"/>\n"
        "<preview in=\"island\" file=\"example.png\"/>");

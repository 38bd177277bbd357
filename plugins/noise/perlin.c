/* Octaves of gradient noise. Damping follows Musgrave's ridged multifractal. */
#include "gradient.h"
#include "off_grid.h"

enum { FBM, RIDGED, BILLOW };

typedef struct {
    octave_series series;
    int32_t mode;
    float damping;
    double stretch, direction;
    lattice lattices[MAX_OCTAVES];
    patch_octave off_grid[MAX_OCTAVES];
} perlin;

static const oro_attr attrs[] = {
    ORO_INPUT("warp-x", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE, .unit = "m",
              .doc = "How far east of each sample the noise is taken."),
    ORO_INPUT("warp-y", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE, .unit = "m",
              .doc = "How far south of each sample the noise is taken."),
    SERIES_ATTRS("2048", "8", "The first octave's peak."),
    ORO_CHOICE(
        perlin, mode, "fbm", "fbm ridged billow",
        .doc = "Rolling hills, sharp crests between wide valleys, or round hills between creases."),
    ORO_FLOAT(perlin, damping, "0", .min = "0", .max = "1",
              .doc =
                  "How far low ground loses its finer octaves: smooth valleys under rough peaks."),
    ORO_DOUBLE(perlin, stretch, "1", .min = "0.001", .max = "1000",
               .doc = "How many times as long features are along the direction as across it."),
    ORO_DOUBLE(perlin, direction, "0", .min = "-360", .max = "360", .unit = "degrees",
               .doc = "Turns the noise about world zero, from east toward south."),
    WRAP_ATTR,
};

/* Whether octaves are changed before they are added. If not, they are made at their full height. */
static int32_t is_shaped(const perlin *noise)
{
    return noise->mode != FBM || noise->damping > 0;
}

/* Adds values of one octave, in -1..1, and updates the weights that the next octave will have. */
ORO_INLINE void add_shaped(const perlin *noise, float amplitude, const float *values, int32_t count,
                           float *restrict sum, float *restrict weights)
{
    const float sign = noise->mode == BILLOW ? -1.0f : 1.0f;
    const int32_t is_folded = noise->mode != FBM;
    /* Folding spreads the values twice as wide. */
    const float damping = noise->damping * (is_folded ? 1.0f : 2.0f);
    for (int32_t i = 0; i < count; i++) {
        /* The cube keeps the range, and brings the mean back to 0. */
        const float crest = 1 - fabsf(values[i]);
        const float value = is_folded ? sign * (2 * crest * crest * crest - 1) : values[i];
        sum[i] += (damping > 0 ? amplitude * weights[i] : amplitude) * value;
        if (damping > 0)
            weights[i] = oro_clampf(weights[i] * (1 + damping * value), 0, 1);
    }
}

static void add_shaped_strip(const perlin *noise, const panel *p, const sweep *const *sweeps,
                             int32_t x, strip *sum)
{
    strip values, weights;
    fill_strip(p, 1, &weights);
    for (int32_t k = 0; k < noise->series.octaves; k++) {
        fill_strip(p, 0, &values);
        add_gradient_strip(sweeps[k], x, &values);
        add_shaped(noise, noise->lattices[k].amplitude, (float *)&values, p->height * STRIP,
                   (float *)sum, (float *)&weights);
    }
}

static void paint_on_grid(const void *self, const panel *p)
{
    const perlin *noise = self;
    const int32_t octaves = noise->series.octaves;
    const panel_cells *cells = locate_panel(p, noise->lattices, octaves, 0);
    const sweep *sweeps[MAX_OCTAVES];
    for (int32_t k = 0; k < octaves; k++)
        sweeps[k] = start_sweep(p, &noise->lattices[k], &cells[k],
                                is_shaped(noise) ? 1 : noise->lattices[k].amplitude);
    for (int32_t x = 0; x < p->width; x += STRIP) {
        strip sum;
        fill_strip(p, p->offset, &sum);
        if (is_shaped(noise))
            add_shaped_strip(noise, p, sweeps, x, &sum);
        else
            for (int32_t k = 0; k < octaves; k++)
                add_gradient_strip(sweeps[k], x, &sum);
        store_strip(p, x, &sum);
    }
}

static void sum_octaves(const perlin *noise, const patch *samples, float offset,
                        float *restrict sum)
{
    const int32_t count = samples->leaves * LEAF_SAMPLES;
    _Alignas(64) float values[PATCH_SAMPLES], weights[PATCH_SAMPLES];
    lead_places places;
    for (int32_t i = 0; i < count; i++)
        sum[i] = offset;
    const int32_t shapes = is_shaped(noise);
    for (int32_t i = 0; shapes && i < count; i++)
        weights[i] = 1;
    for (int32_t k = 0; k < noise->series.octaves; k++) {
        const patch_octave *octave = &noise->off_grid[k];
        if (shapes) {
            memset(values, 0, (size_t)count * sizeof *values);
            add_off_grid(samples, octave, 1, &places, values);
            add_shaped(noise, octave->own.amplitude, values, count, sum, weights);
        } else {
            add_off_grid(samples, octave, octave->own.amplitude, &places, sum);
        }
    }
}

static void paint_displaced(const void *self, const panel *p)
{
    patch *samples = oro_scratch(p->block->node, 1, sizeof *samples);
    _Alignas(64) float sum[PATCH_SAMPLES];
    for (int32_t top = 0; top < p->height; top += PATCH_SIDE)
        for (int32_t left = 0; left < p->width; left += PATCH_SIDE) {
            const oro_rect part = {left, top, (int32_t)oro_clampi(p->width - left, 0, PATCH_SIDE),
                                   (int32_t)oro_clampi(p->height - top, 0, PATCH_SIDE)};
            start_patch(p, part, samples);
            sum_octaves(self, samples, p->offset, sum);
            store_patch(samples, sum);
        }
}

static void perlin_prepare(void *self, oro_node *node)
{
    perlin *noise = self;
    if (noise->series.wrap && noise->direction != 0)
        oro_fail(node, "a turned noise cannot wrap; remove \"direction\" or \"wrap\"");
    plan_lattices(&noise->series, node, noise->stretch, noise->lattices);
    thin_octaves(&noise->series, node, 2, 0, noise->lattices);
    plan_patch_octaves(noise->lattices, noise->series.octaves, noise->direction, noise->off_grid);
}

static void perlin_block(const void *self, const oro_block *block)
{
    const perlin *noise = self;
    if (block->in[WARP_X].data || block->in[WARP_Y].data || noise->direction != 0)
        paint_panels(self, block, paint_displaced);
    else
        paint_panels(self, block, paint_on_grid);
}

const oro_node_type perlin_node = ORO_NODE(
    perlin, attrs, .name = "perlin", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_NO_MASK | ORO_LOCAL,
    .prepare = perlin_prepare, .block = perlin_block,
    .doc = "Hills and mountains from octaves of gradient noise. Its mean is 0 in every mode, and "
           "it depends on world position only.",
    .example =
        "<perlin id=\"bend\" wavelength=\"3000\" amplitude=\"600\" octaves=\"3\" seed=\"1\"/>\n"
        "<perlin id=\"range\" mode=\"ridged\" wavelength=\"4096\" amplitude=\"400\" "
        "damping=\"0.8\"\n"
        "        offset=\"500\" warp-x=\"bend\"/>\n"
        "<preview in=\"range\" file=\"example.png\"/>");

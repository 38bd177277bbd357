/* Octaves of gradient noise. Damping follows Musgrave's ridged multifractal. */
#include "gradient.h"
#include "patch.h"

enum { WARP_X, WARP_Y };
enum { FBM, RIDGED, BILLOW };

typedef struct {
    octave_series series;
    int32_t mode;
    float damping;
    double stretch, direction;
    double cosine, sine; /* of the direction */
    lattice lattices[MAX_OCTAVES];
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

/* Past the panel's edge a leaf repeats the warp, so that its box stays small. */
ORO_INLINE void add_warp(const panel *p, int32_t input, int32_t left, int32_t top,
                         double *restrict positions)
{
    const oro_view *warps = &p->block->in[input];
    for (int32_t row = 0; warps->data && row < LEAF_SIDE; row++, positions += LEAF_SIDE) {
        const float *warp =
            panel_row(p, warps, top + row < p->height ? top + row : p->height - 1) + left;
        if (left + LEAF_SIDE <= p->width) {
            FOR_LANES (i, LEAF_SIDE)
                positions[i] += warp[i];
        } else {
            for (int32_t i = 0; i < LEAF_SIDE; i++)
                positions[i] += warp[left + i < p->width ? i : p->width - 1 - left];
        }
    }
}

/* Where the noise is taken for the leaf that starts at a panel's sample. */
static void displace_leaf(const perlin *noise, const panel *p, int32_t left, int32_t top,
                          double *restrict x, double *restrict y)
{
    const double cosine = noise->cosine, sine = noise->sine;
    for (int32_t row = 0; row < LEAF_SIDE; row++) {
        const double south = p->y[top + row];
        FOR_LANES (i, LEAF_SIDE) {
            x[row * LEAF_SIDE + i] = p->x[left + i];
            y[row * LEAF_SIDE + i] = south;
        }
    }
    add_warp(p, WARP_X, left, top, x);
    add_warp(p, WARP_Y, left, top, y);
    FOR_LANES (i, LEAF_SAMPLES) {
        const double along = x[i] * cosine + y[i] * sine;
        y[i] = y[i] * cosine - x[i] * sine;
        x[i] = along;
    }
}

static void sum_octaves(const perlin *noise, const patch *samples, float offset,
                        float *restrict sum)
{
    _Alignas(64) float values[PATCH_SAMPLES], weights[PATCH_SAMPLES];
    for (int32_t i = 0; i < PATCH_SAMPLES; i++) {
        sum[i] = offset;
        weights[i] = 1;
    }
    for (const lattice *octave = noise->lattices; octave < noise->lattices + noise->series.octaves;
         octave++)
        if (is_shaped(noise)) {
            memset(values, 0, sizeof values);
            add_gradient_patch(samples, octave, 1, values);
            add_shaped(noise, octave->amplitude, values, PATCH_SAMPLES, sum, weights);
        } else {
            add_gradient_patch(samples, octave, octave->amplitude, sum);
        }
}

static void store_leaf(const panel *p, int32_t left, int32_t top, const float *sum)
{
    for (int32_t row = 0; row < LEAF_SIDE && top + row < p->height; row++, sum += LEAF_SIDE) {
        float *out = panel_row(p, &p->block->out[0], top + row) + left;
        if (left + LEAF_SIDE <= p->width)
            memcpy(out, sum, LEAF_SIDE * sizeof *sum);
        else
            memcpy(out, sum, (size_t)(p->width - left) * sizeof *sum);
    }
}

static void paint_patch(const perlin *noise, const panel *p, int32_t left, int32_t top,
                        patch *samples)
{
    samples->wanted = 0;
    for (int32_t leaf = 0; leaf < LEAVES; leaf++)
        if (left + leaf_column(leaf) < p->width && top + leaf_row(leaf) < p->height) {
            samples->wanted |= 1u << leaf;
            displace_leaf(noise, p, left + leaf_column(leaf), top + leaf_row(leaf),
                          samples->x + leaf * LEAF_SAMPLES, samples->y + leaf * LEAF_SAMPLES);
        }
    bound_patch(samples);
    _Alignas(64) float sum[PATCH_SAMPLES];
    sum_octaves(noise, samples, p->offset, sum);
    for (int32_t leaf = 0; leaf < LEAVES; leaf++)
        if (samples->wanted >> leaf & 1)
            store_leaf(p, left + leaf_column(leaf), top + leaf_row(leaf),
                       sum + leaf * LEAF_SAMPLES);
}

static void paint_displaced(const void *self, const panel *p)
{
    patch *samples = oro_scratch(p->block->node, 1, sizeof *samples);
    for (int32_t top = 0; top < p->height; top += PATCH_SIDE)
        for (int32_t left = 0; left < p->width; left += PATCH_SIDE)
            paint_patch(self, p, left, top, samples);
}

static void perlin_prepare(void *self, oro_node *node)
{
    perlin *noise = self;
    if (noise->series.wrap && noise->direction != 0)
        oro_fail(node, "a turned noise cannot wrap; remove \"direction\" or \"wrap\"");
    noise->cosine = oro_cos_turns(noise->direction / 360);
    noise->sine = oro_sin_turns(noise->direction / 360);
    plan_lattices(&noise->series, node, noise->stretch, noise->lattices);
    thin_octaves(&noise->series, node, 2, 0, noise->lattices);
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

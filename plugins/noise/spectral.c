/* Fourier synthesis with a power-law spectrum, after Voss and Saupe in "The Science of Fractal
 * Images" (1988). A wave's height and phase are hashed from its wave numbers, so a finer grid has
 * the same waves and only adds shorter ones. */
#include "common/counts.h"
#include "fourier.h"
#include "octaves.h"

typedef struct {
    octave_series series;
    double exponent;
    power_law law;
    fourier_series across, down; /* the waves from west to east, and from north to south */
    complex_batch *lines;        /* summed across: by batch of columns, then by wave number down */
    float *heights;
} spectral;

static const oro_attr attrs[] = {
    SERIES_ATTRS("4096", "10",
                 "About the first octave's peak: its deviation is 0.28 of this, as in perlin."),
    ORO_DOUBLE(spectral, exponent, NULL, .min = "0", .max = "10",
               .doc = "Power falls as frequency to the minus this, in place of gain: 3 is jagged, "
                      "and 5 rolling. The default gain gives 4."),
    WRAP_ATTR,
};

/* The waves along one side. Unless it wraps, the period is longer than the map. */
static fourier_series plan_side(const spectral *noise, int64_t samples, double spacing)
{
    const double period = (double)(samples - 1) * (noise->series.wrap ? 1 : 1.5);
    const double shortest = noise->series.wavelength / spacing * oro_exp2(-noise->law.halvings - 1);
    const int64_t highest = (int64_t)(period / (shortest > 2 ? shortest : 2));
    return (fourier_series){
        .terms = 2 * highest + 1, .results = samples, .lowest = -highest, .period = period};
}

static void spectral_prepare(void *self, oro_node *node)
{
    spectral *noise = self;
    noise->law = series_power_law(&noise->series);
    if (oro_given(noise->exponent))
        noise->law.hurst = noise->exponent / 2 - 1;
    noise->across = plan_side(noise, node->grid.width, node->grid.spacing);
    noise->down = plan_side(noise, node->grid.height, node->grid.spacing);
    /* Only the real part is kept, so a wave and its opposite are one. */
    noise->down.terms += noise->down.lowest;
    noise->down.lowest = 0;

    const int64_t room = fourier_room(&noise->across) + fourier_room(&noise->down);
    const int64_t held = parts_of(node->grid.width, BATCH) * noise->down.terms + 2 * room;
    node->memory = (uint64_t)held * sizeof(complex_batch) +
                   (uint64_t)(node->grid.width * node->grid.height) * sizeof(float);
    node->is_whole_map = 1;
}

/* The spectrum, with frequencies as multiples of the first octave's. */
typedef struct {
    float step_x, step_y; /* between neighboring waves */
    float hurst, halvings;
    uint32_t key;
} spectrum;

/* The height of one wave, for a first octave whose deviation is 1. */
ORO_INLINE float wave_height(spectrum s, int32_t kx, int32_t ky)
{
    const float fx = (float)kx * s.step_x, fy = (float)ky * s.step_y;
    const float square = oro_maxf(fx * fx + fy * fy, 1e-30f), octave = 0.5f * oro_log2f(square);
    /* The power law fades in over the octave before the first, and out over that after the last. */
    const float fade = oro_smoothstepf(-1, 0, octave) * oro_smoothstepf(1, 0, octave - s.halvings);
    const float gain = oro_exp2f(oro_minf(-s.hurst * oro_maxf(octave, 0), 31));
    /* A wave stands for the area of the spectrum around it, on a narrow map no more than an
     * octave's. The whole of an octave's half ring is pi ln 2 times the frequency's square. */
    const float frequency = sqrtf(square);
    const float area = oro_minf(s.step_x / frequency, 1) * oro_minf(s.step_y / frequency, 1);
    return gain * sqrtf(fade * area * (ky == 0 ? 1.0f : 2.0f) * (float)(1 / (ORO_PI * ORO_LN2)));
}

static float frequency_step(const spectral *noise, const fourier_series *side, double spacing)
{
    return (float)oro_clamp(noise->series.wavelength / spacing / side->period, 1e-12, 1e10);
}

/* Sums across, for one batch of wave numbers down. */
static void sum_across(oro_node *node, void *context, int64_t batch)
{
    const spectral *noise = context;
    const spectrum s = {frequency_step(noise, &noise->across, node->grid.spacing),
                        frequency_step(noise, &noise->down, node->grid.spacing),
                        (float)noise->law.hurst, (float)noise->law.halvings,
                        (uint32_t)oro_hash(node->seed, 0)};
    complex_batch *room = oro_scratch(node, fourier_room(&noise->across), sizeof *room);
    const int32_t first = (int32_t)batch * BATCH;
    for (int64_t k = 0; k < noise->across.terms; k++) {
        const int32_t kx = (int32_t)(noise->across.lowest + k);
        for (int32_t i = 0; i < BATCH; i++) {
            /* Box and Muller's method makes each term Gaussian. */
            const uint32_t hash = oro_hash32(s.key, (uint32_t)kx, (uint32_t)(first + i));
            const float height =
                wave_height(s, kx, first + i) * sqrtf(-oro_logf(1 - oro_unitf(hash)));
            const float phase = oro_unitf(oro_scramble32(hash));
            room[k].re[i] = height * oro_cos_turnsf(phase);
            room[k].im[i] = height * oro_sin_turnsf(phase);
        }
    }
    fourier_sum(&noise->across, room);
    for (int64_t x = 0; x < node->grid.width; x++) {
        complex_batch *line = noise->lines + x / BATCH * noise->down.terms + first;
        for (int32_t i = 0; i < BATCH && first + i < noise->down.terms; i++) {
            line[i].re[x % BATCH] = room[x].re[i];
            line[i].im[x % BATCH] = room[x].im[i];
        }
    }
}

/* Sums down, for one batch of columns. */
static void sum_down(oro_node *node, void *context, int64_t batch)
{
    const spectral *noise = context;
    const int64_t width = node->grid.width, first = batch * BATCH;
    const int64_t count = capped(width - first, BATCH);
    const float deviation = (float)(0.28 * noise->series.amplitude), offset = noise->series.offset;
    complex_batch *room = oro_scratch(node, fourier_room(&noise->down), sizeof *room);
    memcpy(room, noise->lines + batch * noise->down.terms,
           (size_t)noise->down.terms * sizeof *room);
    fourier_sum(&noise->down, room);
    for (int64_t y = 0; y < node->grid.height; y++)
        for (int64_t i = 0; i < count; i++)
            noise->heights[y * width + first + i] = offset + deviation * room[y].re[i];
}

/* Opposite edges differ by rounding alone. */
static void match_edges(float *heights, int64_t width, int64_t height)
{
    for (int64_t y = 0; y < height; y++)
        heights[y * width + width - 1] = heights[y * width];
    memcpy(heights + (height - 1) * width, heights, (size_t)width * sizeof(float));
}

static void spectral_build(void *self, oro_node *node)
{
    spectral *noise = self;
    const int64_t width = node->grid.width, height = node->grid.height;
    fourier_plan(node, &noise->across);
    fourier_plan(node, &noise->down);
    noise->lines =
        oro_alloc(node, parts_of(width, BATCH) * noise->down.terms, sizeof(complex_batch));
    noise->heights = oro_alloc(node, width * height, sizeof(float));
    oro_parallel(node, parts_of(noise->down.terms, BATCH), sum_across, noise);
    oro_progress(node, 0.6);
    oro_parallel(node, parts_of(width, BATCH), sum_down, noise);
    oro_release(node, noise->lines);
    if (noise->series.wrap)
        match_edges(noise->heights, width, height);
    node->out[0]->samples = noise->heights;
}

const oro_node_type spectral_node =
    ORO_NODE(spectral, attrs, .name = "spectral", .flags = ORO_SEEDED | ORO_GENERATOR,
             .prepare = spectral_prepare, .build = spectral_build,
             .doc = "Ground with no lattice at all, from a power-law spectrum of random waves. It "
                    "makes a whole map at once, and leaves out waves that are much longer than the "
                    "map or too short for its grid.",
             .example = "<spectral id=\"coast\" wavelength=\"6000\" amplitude=\"400\" "
                        "exponent=\"3.9\" offset=\"60\"/>\n"
                        "<preview in=\"coast\" file=\"example.png\"/>");

/* Octaves of plane waves. Since sin(a + b) = sin a cos b + cos a sin b, sines are needed only for
 * each column and each row, and a sample costs two multiplications a wave. */
#include "panel.h"

enum { SIN, COS };

typedef struct {
    double east, south; /* turns per meter */
    double phase;       /* turns */
    float amplitude;
} wave;

typedef struct {
    octave_series series;
    int32_t waves, function;
    oro_numbers directions, phases, amplitudes;
    const wave *all; /* octave by octave */
} sine_octaves;

static const oro_attr attrs[] = {
    SERIES_ATTRS("4096", "8", "The first octave's peak, where all its waves crest together."),
    ORO_INT(sine_octaves, waves, "16", .min = "1", .max = "256",
            .doc = "How many plane waves are averaged in each octave."),
    ORO_CHOICE(sine_octaves, function, "sin", "sin cos", .doc = "The shape of a wave."),
    ORO_NUMBERS(sine_octaves, directions, NULL, .unit = "degrees",
                .doc = "Where each wave runs, from east toward south: one per wave, octave by "
                       "octave. The default is random, and spread around the circle."),
    ORO_NUMBERS(sine_octaves, phases, NULL, .unit = "degrees",
                .doc =
                    "Each wave's phase at world zero, in the same order. The default is random."),
    ORO_NUMBERS(sine_octaves, amplitudes, NULL, .unit = "m",
                .doc = "The peak of each octave, in place of amplitude and gain."),
};

static void check_lists(const sine_octaves *noise, oro_node *node)
{
    const int32_t octaves = noise->series.octaves, count = octaves * noise->waves;
    const oro_numbers per_wave[] = {noise->directions, noise->phases};
    for (int32_t i = 0; i < 2; i++)
        if (per_wave[i].count != 0 && per_wave[i].count != count)
            oro_fail(node, "\"%s\" has %lld numbers, but octaves=\"%d\" and waves=\"%d\" need %d",
                     i == 0 ? "directions" : "phases", (long long)per_wave[i].count, octaves,
                     noise->waves, count);
    if (noise->amplitudes.count != 0 && noise->amplitudes.count != octaves)
        oro_fail(node,
                 "\"amplitudes\" has %lld numbers, but octaves=\"%d\" needs one for each octave",
                 (long long)noise->amplitudes.count, octaves);
}

static wave plan_wave(const sine_octaves *noise, const oro_node *node, int32_t octave,
                      int32_t number)
{
    const uint64_t seed = node->seed;
    const int32_t index = octave * noise->waves + number;
    const uint64_t hash = oro_hash2(seed, number, octave);
    /* Each wave has its own sector of half a turn, so that no direction is left out or crowded. */
    const double sector = (number + oro_unit(oro_hash(hash, 0))) / noise->waves;
    const double direction = noise->directions.count
                                 ? noise->directions.values[index] / 360
                                 : sector / 2 + oro_unit(oro_hash2(seed, -1, octave));
    const double phase =
        noise->phases.count ? noise->phases.values[index] / 360 : oro_unit(oro_hash(hash, 1));
    const double peak = noise->amplitudes.count ? noise->amplitudes.values[octave]
                                                : series_amplitude(&noise->series, octave);
    const double frequency = series_frequency(&noise->series, octave);
    return (wave){.east = frequency * oro_cos_turns(direction),
                  .south = frequency * oro_sin_turns(direction),
                  .phase = phase - oro_round(phase) + (noise->function == COS ? 0.25 : 0),
                  .amplitude = (float)(shown_share(node, 1 / frequency) * peak / noise->waves)};
}

static void sine_prepare(void *self, oro_node *node)
{
    sine_octaves *noise = self;
    octave_series *series = &noise->series;
    check_lists(noise, node);
    while (series->octaves > 0 &&
           shown_share(node, 1 / series_frequency(series, series->octaves - 1)) == 0)
        series->octaves--;
    const int32_t count = noise->series.octaves * noise->waves;
    wave *all = oro_alloc(node, count, sizeof *all);
    for (int32_t i = 0; i < count; i++)
        all[i] = plan_wave(noise, node, i / noise->waves, i % noise->waves);
    noise->all = all;
}

/* Whole turns are dropped in double, so that a far position loses nothing in float. */
static void sample_wave(const double *positions, int32_t count, double frequency, double phase,
                        float peak, float *restrict sines, float *restrict cosines)
{
    for (int32_t i = 0; i < count; i++) {
        const double turns = positions[i] * frequency + phase;
        const float part = (float)(turns - oro_round(turns));
        sines[i] = peak * oro_sin_turnsf(part);
        cosines[i] = peak * oro_cos_turnsf(part);
    }
}

static void paint_waves(const void *self, const panel *p)
{
    const sine_octaves *noise = self;
    const int32_t count = noise->series.octaves * noise->waves;
    struct {
        float sines[PANEL_HEIGHT], cosines[PANEL_HEIGHT];
    } *rows = oro_scratch(p->block->node, count, sizeof *rows);
    for (int32_t k = 0; k < count; k++) {
        const wave *w = &noise->all[k];
        sample_wave(p->y, PANEL_HEIGHT, w->south, w->phase, w->amplitude, rows[k].sines,
                    rows[k].cosines);
    }
    for (int32_t x = 0; x < p->width; x += STRIP) {
        strip sum;
        fill_strip(p, p->offset, &sum);
        for (int32_t k = 0; k < count; k++) {
            _Alignas(64) float sines[STRIP], cosines[STRIP];
            sample_wave(p->x + x, STRIP, noise->all[k].east, 0, 1, sines, cosines);
            for (int32_t y = 0; y < p->height; y++)
                FOR_LANES (i, STRIP)
                    sum.at[y][i] += sines[i] * rows[k].cosines[y] + cosines[i] * rows[k].sines[y];
        }
        store_strip(p, x, &sum);
    }
}

static void sine_block(const void *self, const oro_block *block)
{
    paint_panels(self, block, paint_waves);
}

const oro_node_type sine_octaves_node = ORO_NODE(
    sine_octaves, attrs, .name = "sine-octaves", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_LOCAL,
    .prepare = sine_prepare, .block = sine_block,
    .doc = "Swells and ripples from octaves of plane waves. Each octave is the mean of its waves, "
           "amplitude * f(360 * (x cos direction + y sin direction) / wavelength + phase), in "
           "degrees.",
    .example = "<sine-octaves id=\"swell\" wavelength=\"4096\" amplitude=\"300\" offset=\"80\"/>\n"
               "<preview in=\"swell\" file=\"example.png\"/>");

#include "octaves.h"

static double series_gain(const octave_series *series)
{
    return oro_given(series->gain) ? series->gain : 1 / series->lacunarity;
}

double series_frequency(const octave_series *series, int32_t octave)
{
    return oro_min(oro_powi(series->lacunarity, octave) / series->wavelength, 1e100);
}

double series_amplitude(const octave_series *series, int32_t octave)
{
    return series->amplitude * oro_powi(series_gain(series), octave);
}

power_law series_power_law(const octave_series *series)
{
    const double per_octave = oro_log2(series->lacunarity);
    return (power_law){.halvings = per_octave * (series->octaves - 1),
                       .hurst = oro_clamp(-oro_log2(series_gain(series)) / per_octave, -1, 32)};
}

/* `extent` is the length in meters after which the axis must repeat, or 0. */
static lattice_axis plan_axis(double frequency, double extent, uint64_t hash)
{
    lattice_axis axis = {.frequency = frequency, .shift = oro_unit(hash)};
    if (extent > 0) {
        axis.period = oro_clamp(oro_round(extent * frequency), 1, 0x1p31);
        axis.per_period = 1 / axis.period;
        axis.frequency = oro_min(axis.period / extent, 1e100);
    }
    return axis;
}

void plan_lattices(const octave_series *series, const oro_node *node, double stretch,
                   lattice *lattices)
{
    const double step = series->wrap ? node->finest.spacing : 0;
    const double width = step * (double)(node->finest.width - 1);
    const double height = step * (double)(node->finest.height - 1);
    for (int32_t octave = 0; octave < series->octaves; octave++) {
        const double frequency = series_frequency(series, octave);
        lattices[octave] = (lattice){
            .x = plan_axis(frequency / stretch, width, oro_hash2(node->seed, 0, octave)),
            .y = plan_axis(frequency, height, oro_hash2(node->seed, 1, octave)),
            .key = (uint32_t)oro_hash2(node->seed, 2, octave),
            .amplitude = (float)series_amplitude(series, octave),
        };
    }
}

double shown_share(const oro_node *node, double period)
{
    return node->level == 0 ? 1 : oro_smoothstep(2, 4, period / node->grid.spacing);
}

void thin_octaves(octave_series *series, const oro_node *node, double cells, double mean,
                  lattice *lattices)
{
    for (int32_t k = series->octaves; k-- > 0;) {
        lattice *octave = &lattices[k];
        const double shown =
            shown_share(node, cells / oro_max(octave->x.frequency, octave->y.frequency));
        if (shown == 1)
            return;
        series->offset += (float)((1 - shown) * mean * octave->amplitude);
        octave->amplitude *= (float)shown;
        series->octaves = shown > 0 ? series->octaves : k;
    }
}

void locate_points(lattice_axis axis, const double *positions, int32_t count, int32_t lines_back,
                   uint32_t *restrict cells, float *restrict fractions)
{
    for (int32_t i = 0; i < count; i++) {
        const double place = positions[i] * axis.frequency + axis.shift, whole = oro_floor(place);
        cells[i] = lattice_line(axis, whole - lines_back);
        fractions[i] = (float)(place - whole);
    }
}

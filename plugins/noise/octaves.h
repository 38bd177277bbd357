/* What all noises share: their attributes, and the lattice that each octave lies on. */
#ifndef NOISE_OCTAVES_H
#define NOISE_OCTAVES_H

#include <orograph/kit/noise.h>

#include <orograph/plugin.h>

enum { MAX_OCTAVES = 32 };

/* The first member of every noise's struct, so that the rows below fill it. */
typedef struct {
    double wavelength, amplitude;
    int32_t octaves;
    double lacunarity, gain;
    float offset;
    int32_t wrap;
} octave_series;

#define SERIES_ATTRS(usual_wavelength, usual_octaves, amplitude_doc)                               \
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The sum of the octaves."),                         \
        ORO_DOUBLE(octave_series, wavelength, usual_wavelength, .above = "0", .unit = "m",         \
                   .doc = "The size of the first octave's features."),                             \
        ORO_DOUBLE(octave_series, amplitude, "300", .unit = "m",                                   \
                   .doc = amplitude_doc " A negative one turns the noise upside down."),           \
        ORO_INT(octave_series, octaves, usual_octaves, .min = "1", .max = "32",                    \
                .doc = "How many ever finer layers are added up."),                                \
        ORO_DOUBLE(octave_series, lacunarity, "2", .above = "1",                                   \
                   .doc = "How many times shorter each octave's wavelength is than the last's."),  \
        ORO_DOUBLE(octave_series, gain, NULL, .min = "0", .max = "2",                              \
                   .doc = "Each octave's amplitude as a fraction of the last's; more is rougher. " \
                          "The default is 1 / lacunarity."),                                       \
        ORO_FLOAT(octave_series, offset, "0", .unit = "m", .doc = "A height added everywhere.")

#define WRAP_ATTR                                                                                  \
    ORO_BOOL(octave_series, wrap, "false",                                                         \
             .doc = "Makes opposite edges of the grid equal, so that it tiles. Wavelengths are "   \
                    "rounded to fit it.")

/* Cycles per meter of an octave, counted from 0. It is small enough to multiply by any position. */
double series_frequency(const octave_series *series, int32_t octave);

double series_amplitude(const octave_series *series, int32_t octave);

/* The same series, for methods that know only halving. */
typedef struct {
    double halvings; /* of the wavelength, from the first octave to the last */
    double hurst;    /* each halving multiplies the amplitude by 2^-hurst */
} power_law;

power_law series_power_law(const octave_series *series);

/* One direction of a lattice. */
typedef struct {
    double frequency;  /* cells per meter */
    double shift;      /* in cells, so that no two octaves line up */
    double period;     /* cells after which it repeats; 0 stands for 2^32 */
    double per_period; /* 1 / period, or 0 */
} lattice_axis;

typedef struct {
    lattice_axis x, y;
    uint32_t key; /* seeds oro_hash32 */
    float amplitude;
} lattice;

/* Fills a lattice for each octave, with cells `stretch` times as long from west to east. */
void plan_lattices(const octave_series *series, const oro_node *node, double stretch,
                   lattice *lattices);

/* The share of a wave of so many meters that the node's level shows. Level 0 shows all, so that a
 * place has one height on any grid. */
double shown_share(const oro_node *node, double period);

/* Fades the octaves that the level cannot show into their `mean`, which is a share of the
 * amplitude, and drops those that are gone. A wave of the noise spans `cells` of its lattice. */
void thin_octaves(octave_series *series, const oro_node *node, double cells, double mean,
                  lattice *lattices);

/* The line of a whole number of cells, which wraps if the lattice does. */
ORO_INLINE uint32_t lattice_line(lattice_axis axis, double whole)
{
    return oro_low_bits(
        axis.period > 0 ? whole - axis.period * oro_floor((whole + 0.5) * axis.per_period) : whole);
}

/* The line after this one. */
ORO_INLINE uint32_t lattice_next(const lattice_axis *axis, uint32_t line)
{
    return line + 1 == oro_low_bits(axis->period) ? 0 : line + 1;
}

/* Finds the cells in which positions lie, and how far across. A cell is known by the lattice line
 * that lies `lines_back` before its start. */
void locate_points(lattice_axis axis, const double *positions, int32_t count, int32_t lines_back,
                   uint32_t *cells, float *fractions);

/* A lattice point's random height, in -1..1. */
ORO_INLINE float lattice_height(uint32_t key, uint32_t column, uint32_t row)
{
    return (float)(int32_t)oro_hash32(key, column, row) * 0x1p-31f;
}

#endif

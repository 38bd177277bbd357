/* An octave that is long beside the spacing is taken at a few knots, which are anchored to the
 * world, and joined by a B-spline. A Catmull-Rom spline would show the knots in a hillshade. */
#include "displacement.h"

#include "common/cubic.h"

enum { KNOTS_PER_WAVELENGTH = 6, MAX_KNOTS = SAMPLER_TILE };

/* Where an octave is taken along one side of the rectangle. */
typedef struct {
    int32_t count;
    double places[MAX_KNOTS];    /* in wavelengths */
    int32_t first[SAMPLER_TILE]; /* of the four knots around each sample */
    quad weights[SAMPLER_TILE];  /* and how much each counts */
} side;

static void place_samples(side *s, const double *meters, int32_t count, double wavelength)
{
    s->count = count;
    for (int32_t i = 0; i < count; i++)
        s->places[i] = meters[i] / wavelength;
}

/* Knots must be at least 1.25 samples apart, so that they fit. */
static void place_knots(side *s, const double *meters, int32_t count, double wavelength)
{
    const double per_meter = KNOTS_PER_WAVELENGTH / wavelength,
                 start = oro_floor(meters[0] * per_meter);
    s->count = 0;
    for (int32_t i = 0; i < count; i++) {
        const double knots = meters[i] * per_meter, whole = oro_floor(knots);
        s->first[i] = (int32_t)oro_min(whole - start, MAX_KNOTS - 4);
        s->weights[i] = b_spline_weights((float)(knots - whole));
        s->count = s->first[i] + 4;
    }
    for (int32_t k = 0; k < s->count; k++)
        s->places[k] = (start + (k - 1)) / KNOTS_PER_WAVELENGTH;
}

/* One loop over all the places, since a row alone may be shorter than a vector. The lattice is
 * turned, so that no direction stands out. */
static void take_noise(uint64_t seed, const side *across, const side *down, float *restrict values)
{
    const double cosine = oro_cos_turns(oro_unit(seed)), sine = oro_sin_turns(oro_unit(seed));
    double u[MAX_KNOTS * MAX_KNOTS], v[MAX_KNOTS * MAX_KNOTS];
    int32_t count = 0;
    for (int32_t j = 0; j < down->count; j++)
        for (int32_t i = 0; i < across->count; i++, count++) {
            u[count] = across->places[i] * cosine + down->places[j] * sine;
            v[count] = down->places[j] * cosine - across->places[i] * sine;
        }
    for (int32_t k = 0; k < count; k++)
        values[k] = noise_at(seed, u[k], v[k]);
}

static void add_interpolated(const float *values, const side *across, const side *down,
                             oro_rect rect, float height, float *restrict out)
{
    float lines[MAX_KNOTS][SAMPLER_TILE];
    for (int32_t j = 0; j < down->count; j++, values += across->count)
        for (int32_t i = 0; i < rect.width; i++)
            lines[j][i] = quad_sum(quad_at(values + across->first[i]) * across->weights[i]);
    for (int32_t y = 0; y < rect.height; y++, out += rect.width) {
        const quad w = down->weights[y] * height;
        const int32_t j = down->first[y];
        for (int32_t i = 0; i < rect.width; i++)
            out[i] += (w[0] * lines[j][i] + w[1] * lines[j + 1][i]) +
                      (w[2] * lines[j + 2][i] + w[3] * lines[j + 3][i]);
    }
}

void noise_displacement(const fbm *noise, const oro_grid *grid, oro_rect rect, float *out)
{
    double x[SAMPLER_TILE], y[SAMPLER_TILE];
    for (int32_t i = 0; i < SAMPLER_TILE; i++) {
        x[i] = oro_grid_x(grid, rect.x + i);
        y[i] = oro_grid_y(grid, rect.y + i);
    }
    memset(out, 0, (size_t)(rect.width * rect.height) * sizeof *out);
    double wavelength = oro_max(noise->wavelength, 1e-100);
    float height = 1, values[MAX_KNOTS * MAX_KNOTS];
    for (int32_t octave = 0;
         octave < noise->octaves && (octave == 0 || wavelength >= grid->spacing); octave++) {
        const bool is_long = wavelength >= 1.25 * KNOTS_PER_WAVELENGTH * grid->spacing;
        side across, down;
        (is_long ? place_knots : place_samples)(&across, x, rect.width, wavelength);
        (is_long ? place_knots : place_samples)(&down, y, rect.height, wavelength);
        take_noise(oro_hash(noise->seed, octave), &across, &down, values);
        if (is_long)
            add_interpolated(values, &across, &down, rect, height, out);
        else
            for (int32_t k = 0; k < across.count * down.count; k++)
                out[k] += height * values[k];
        wavelength /= 2;
        height *= noise->gain;
    }
}

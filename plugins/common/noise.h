/* Gradient noise at any position, after Perlin, "Improving Noise" (2002), and octaves of it.
 * It is all inline and pure, and a loop over noise_at vectorizes. */
#ifndef COMMON_NOISE_H
#define COMMON_NOISE_H

#include <orograph/data.h>
#include <orograph/math.h>

/* Brings the highest peak that gradients from noise_gradient can make to just under 1. */
#define NOISE_SCALE 1.4125f

typedef struct {
    float x, y;
} noise_vector;

/* A direction that is uniform around the circle, and of length 1 to within a thousandth. */
ORO_INLINE noise_vector noise_gradient(uint32_t hash)
{
    /* Sine and cosine over half a turn; the lowest bit picks the half. */
    const float t = (float)(int32_t)hash * (1 / 2147483648.0f), square = t * t;
    const float cosine = 1 - square * (1.2247f - square * 0.2247f);
    return (noise_vector){oro_from_bitsf(oro_bitsf(cosine) ^ (hash << 31)),
                          t * (1.5704f - square * (0.6419f - square * 0.0715f))};
}

/* From 0 to 1, with neither slope nor curvature at either end. */
ORO_INLINE float noise_fade(float t)
{
    return t * t * t * (10 + t * (t * 6 - 15));
}

/* The slope that a lattice point gives the place (dx, dy) from it. */
ORO_INLINE float noise_corner(uint32_t hash, float dx, float dy)
{
    const noise_vector gradient = noise_gradient(hash);
    return gradient.x * dx + gradient.y * dy;
}

/* One octave at a finite position, in wavelengths. It lies in -1..1, with a mean of 0 and a
 * deviation of 0.3. The seed also shifts the lattice, so no place is zero for every seed. */
ORO_INLINE float noise_at(uint64_t seed, double x, double y)
{
    const uint64_t bits = oro_scramble(seed + 1);
    const uint32_t key = (uint32_t)(bits >> 32);
    const double u = x + (double)(int32_t)(bits & 0xffff) * 0x1p-16;
    const double v = y + (double)(int32_t)(bits >> 16 & 0xffff) * 0x1p-16;
    const double west = oro_floor(u), north = oro_floor(v);
    const uint32_t i = oro_low_bits(west), j = oro_low_bits(north);
    const float dx = (float)(u - west), dy = (float)(v - north), blend = noise_fade(dx);

    const float nw = noise_corner(oro_hash32(key, i, j), dx, dy);
    const float ne = noise_corner(oro_hash32(key, i + 1, j), dx - 1, dy);
    const float sw = noise_corner(oro_hash32(key, i, j + 1), dx, dy - 1);
    const float se = noise_corner(oro_hash32(key, i + 1, j + 1), dx - 1, dy - 1);
    const float upper = nw + (ne - nw) * blend, lower = sw + (se - sw) * blend;
    return (upper + (lower - upper) * noise_fade(dy)) * NOISE_SCALE;
}

/* Octaves, each of half the wavelength of the last. The first has a peak of 1. */
typedef struct {
    uint64_t seed;
    double wavelength; /* of the first octave, in the units of the positions; above 0 */
    int32_t octaves;
    float gain; /* each octave's height as a fraction of the last's; 0.5 is usual */
} fbm;

/* The sum at `count` positions. Each octave is turned, so that no direction stands out. */
static inline void fbm_points(const fbm *noise, const double *x, const double *y, int64_t count,
                              float *restrict out)
{
    const double frequency = oro_min(1 / noise->wavelength, 1e100);
    double along = 0.96 * frequency, across = 0.28 * frequency;
    float height = 1;
    for (int64_t i = 0; i < count; i++)
        out[i] = 0;
    for (int32_t octave = 0; octave < noise->octaves; octave++) {
        const uint64_t seed = oro_hash(noise->seed, octave);
        for (int64_t i = 0; i < count; i++)
            out[i] +=
                height * noise_at(seed, x[i] * along + y[i] * across, y[i] * along - x[i] * across);
        const double next = 1.6 * along - 1.2 * across;
        across = 1.2 * along + 1.6 * across;
        along = next;
        height *= noise->gain;
    }
}

/* The same bits at one position. It is several times as slow, so keep it out of inner loops. */
static inline float fbm_at(const fbm *noise, double x, double y)
{
    float sum = 0;
    fbm_points(noise, &x, &y, 1, &sum);
    return sum;
}

/* The same bits at `count` samples of a grid, eastward from (column, row). */
static inline void fbm_row(const fbm *noise, const oro_grid *grid, int64_t column, int64_t row,
                           int64_t count, float *out)
{
    enum { CHUNK = 256 };
    double x[CHUNK], y[CHUNK];
    for (int64_t done = 0; done < count; done += CHUNK) {
        const int32_t length = (int32_t)(count - done < CHUNK ? count - done : CHUNK);
        for (int32_t i = 0; i < length; i++) {
            x[i] = oro_grid_x(grid, column + done + i);
            y[i] = oro_grid_y(grid, row);
        }
        fbm_points(noise, x, y, length, out + done);
    }
}

#endif

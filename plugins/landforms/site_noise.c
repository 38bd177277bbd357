/* Gradient noise for a shape's own surface. That of common/noise.h must hold anywhere in the world
 * and stand alone. This stays near its site and only ever roughens, so floats and a light hash do,
 * at a fraction of the cost. */
#include "landform.h"
#include <orograph/kit/noise.h>

/* Makes every position positive, so that a cast rounds it down. */
#define BIAS 1024

#define STEP_EAST 0x9e3779b9u
#define STEP_SOUTH 0x2c1b3c6du

ORO_INLINE float slope_from(uint32_t corner, float dx, float dy)
{
    const uint32_t bits = (corner ^ corner >> 15) * 0x85ebca6bu;
    return (float)(int32_t)bits * dx + (float)(int32_t)(bits << 9) * dy;
}

/* In about -2^31..2^31. */
ORO_INLINE float octave_at(uint32_t key, float x, float y)
{
    const int32_t column = (int32_t)(x + BIAS) - BIAS, row = (int32_t)(y + BIAS) - BIAS;
    const float dx = x - (float)column, dy = y - (float)row, fade = noise_fade(dx);
    const uint32_t north = key + (uint32_t)column * STEP_EAST + (uint32_t)row * STEP_SOUTH;
    const uint32_t south = north + STEP_SOUTH;
    const float nw = slope_from(north, dx, dy), ne = slope_from(north + STEP_EAST, dx - 1, dy);
    const float sw = slope_from(south, dx, dy - 1),
                se = slope_from(south + STEP_EAST, dx - 1, dy - 1);
    const float upper = nw + (ne - nw) * fade, lower = sw + (se - sw) * fade;
    return upper + (lower - upper) * noise_fade(dy);
}

void site_noise(uint64_t seed, float wavelength, int32_t octaves, const float *x, const float *y,
                int32_t count, float *restrict out)
{
    memset(out, 0, (size_t)count * sizeof *out);
    float along = 0.866f / wavelength, across = 0.5f / wavelength, height = 1.6f * 0x1p-31f;
    for (int32_t octave = 0; octave < octaves; octave++) {
        const uint64_t bits = oro_hash(seed, octave);
        const uint32_t key = (uint32_t)(bits >> 32);
        const float east = oro_unitf((uint32_t)bits), south = oro_unitf((uint32_t)bits << 16);
        for (int32_t i = 0; i < count; i++)
            out[i] += height * octave_at(key, x[i] * along + y[i] * across + east,
                                         y[i] * along - x[i] * across + south);
        /* Each octave is turned, so that no direction stands out. */
        const float doubled = 1.6f * along - 1.2f * across;
        across = 1.2f * along + 1.6f * across;
        along = doubled;
        height /= 2;
    }
}

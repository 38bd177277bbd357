/* The sky, its clouds, and the haze between the eye and the ground. */
#include "eye.h"
#include <orograph/kit/noise.h>

enum { CLOUD_OCTAVES = 5, CLOUD_SEED = 7 };

/* The cosine of the angle between a ray and the sun. */
static float toward_sun(const viewer *v, const slice *cut, float rise)
{
    const lighting *l = &v->light;
    return ((float)cut->dx * l->east + (float)cut->dy * l->south + rise * l->up) /
           sqrtf(cut->stretch * cut->stretch + rise * rise);
}

/* The sky at the horizon, which is also what endless haze looks like. */
static rgb air_color(const viewer *v, const slice *cut)
{
    static const rgb clear = {0.62f, 0.76f, 0.92f}, dusty = {0.72f, 0.68f, 0.66f};
    static const rgb sunlit = {1.0f, 0.92f, 0.80f};
    const float facing = oro_maxf(toward_sun(v, cut, 0), 0);
    return mix_rgb(v->s->look->palette == PALETTE_DESERT ? dusty : clear, sunlit,
                   0.6f * facing * facing * facing);
}

/* How much of the sky a flat layer of thin cloud hides. It fades out toward the horizon. */
static float cloud_cover(const slice *cut, float rise)
{
    const double reach = 1 / (rise + 0.12);
    double x = cut->dx * reach, y = cut->dy * reach * 1.7;
    float density = 0, amplitude = 1;
    for (int32_t octave = 0; octave < CLOUD_OCTAVES; octave++) {
        density += amplitude * noise_at(CLOUD_SEED + (uint64_t)octave, x, y);
        amplitude *= 0.52f;
        x *= 2.3;
        y *= 2.3;
    }
    return 0.8f * oro_smoothstepf(0.05f, 0.75f, density) * oro_smoothstepf(0, 0.2f, rise);
}

rgb sky_color(const viewer *v, const slice *cut, float rise)
{
    static const rgb zenith = {0.07f, 0.23f, 0.60f}, cloud = {1.2f, 1.2f, 1.22f};
    static const rgb glare = {1.0f, 0.92f, 0.78f};
    if (v->extinction == 0)
        return (rgb){0, 0, 0};
    if (rise <= 0)
        return air_color(v, cut);
    const float thinning = 1 + 2.6f * rise / cut->stretch;
    const rgb blue = mix_rgb(zenith, air_color(v, cut), 1 / (thinning * thinning));
    const float off_sun = 1 - toward_sun(v, cut, rise);
    const float halo = 0.004f / (oro_maxf(off_sun, 0) + 0.001f) * oro_minf(10 * rise, 1);
    return add_rgb(mix_rgb(blue, cloud, cloud_cover(cut, rise)), scale_rgb(glare, halo));
}

/* Close to exp(-depth), and far cheaper. */
static float transmittance(float depth)
{
    return 1 / (1 + depth * (1 + 0.6f * oro_minf(depth, 1e6f)));
}

/* Air scatters blue the most, so that far hills turn blue before they turn pale. */
rgb through_haze(const viewer *v, const slice *cut, rgb color, float ahead)
{
    const float depth = v->extinction * ahead * cut->stretch;
    const rgb air = air_color(v, cut);
    return (rgb){oro_mixf(air.r, color.r, transmittance(0.8f * depth)),
                 oro_mixf(air.g, color.g, transmittance(depth)),
                 oro_mixf(air.b, color.b, transmittance(1.35f * depth))};
}

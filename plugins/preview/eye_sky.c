/* The sky, its clouds, and the haze between the eye and the ground. */
#include "eye.h"
#include <orograph/kit/noise.h>

enum { CLOUD_OCTAVES = 5, CLOUD_SEED = 7 };

/* Half of a slice's table of clouds lies below a ray that rises so much. */
#define MIDDLE_RISE 0.5f

/* The cosine of the angle between a ray and the sun. */
static float toward_sun(const viewer *v, const slice *cut, float rise)
{
    const lighting *l = &v->light;
    return ((float)cut->dx * l->east + (float)cut->dy * l->south + rise * l->up) /
           sqrtf(cut->stretch * cut->stretch + rise * rise);
}

static rgb air_color(const viewer *v, const slice *cut)
{
    static const rgb clear = {0.62f, 0.76f, 0.92f}, dusty = {0.72f, 0.68f, 0.66f};
    static const rgb sunlit = {1.0f, 0.92f, 0.80f};
    const float facing = oro_maxf(toward_sun(v, cut, 0), 0);
    return mix_rgb(v->s->look->palette == PALETTE_DESERT ? dusty : clear, sunlit,
                   0.6f * facing * facing * facing);
}

/* Steps from the horizon to the zenith: low in the sky, about one a pixel. */
static int32_t cloud_steps(const viewer *v)
{
    return (int32_t)oro_clampf(v->focal, 64, 8192);
}

static void add_cloud_octave(uint64_t seed, double x, double y, float amplitude, const float *rises,
                             int32_t count, float *restrict density)
{
    for (int32_t i = 0; i < count; i++) {
        const double reach = 1 / (rises[i] + 0.12f);
        density[i] += amplitude * noise_at(seed, x * reach, y * reach);
    }
}

/* A flat layer of thin cloud, which fades out toward the horizon. */
static const float *find_clouds(const viewer *v, const slice *cut)
{
    const int32_t steps = cloud_steps(v), count = steps + 2;
    float *restrict cover = oro_scratch(v->s->node, count, sizeof *cover);
    float *restrict rises = oro_scratch(v->s->node, count, sizeof *rises);
    for (int32_t i = 0; i < count; i++) {
        rises[i] = MIDDLE_RISE * (float)i / oro_maxf((float)(steps - i), 0.5f);
        cover[i] = 0;
    }
    double x = cut->dx, y = cut->dy * 1.7;
    float amplitude = 1;
    for (int32_t octave = 0; octave < CLOUD_OCTAVES; octave++) {
        add_cloud_octave(CLOUD_SEED + (uint64_t)octave, x, y, amplitude, rises, count, cover);
        amplitude *= 0.52f;
        x *= 2.3;
        y *= 2.3;
    }
    for (int32_t i = 0; i < count; i++)
        cover[i] =
            0.8f * oro_smoothstepf(0.05f, 0.75f, cover[i]) * oro_smoothstepf(0, 0.2f, rises[i]);
    return cover;
}

void look_at_sky(const viewer *v, slice *cut, const slice *before)
{
    cut->air = air_color(v, cut);
    if (v->extinction > 0)
        cut->clouds = before ? before->clouds : find_clouds(v, cut);
}

static float cloud_cover(const viewer *v, const slice *cut, float rise)
{
    const float place = (float)cloud_steps(v) * (rise / (rise + MIDDLE_RISE));
    const int32_t below = (int32_t)place;
    return oro_mixf(cut->clouds[below], cut->clouds[below + 1], place - (float)below);
}

rgb sky_color(const viewer *v, const slice *cut, float rise)
{
    static const rgb zenith = {0.07f, 0.23f, 0.60f}, cloud = {1.2f, 1.2f, 1.22f};
    static const rgb glare = {1.0f, 0.92f, 0.78f};
    if (v->extinction == 0)
        return (rgb){0, 0, 0};
    if (rise <= 0)
        return cut->air;
    const float thinning = 1 + 2.6f * rise / cut->stretch;
    const rgb blue = mix_rgb(zenith, cut->air, 1 / (thinning * thinning));
    const float off_sun = 1 - toward_sun(v, cut, rise);
    const float halo = 0.004f / (oro_maxf(off_sun, 0) + 0.001f) * oro_minf(10 * rise, 1);
    return add_rgb(mix_rgb(blue, cloud, cloud_cover(v, cut, rise)), scale_rgb(glare, halo));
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
    const rgb air = cut->air;
    return (rgb){oro_mixf(air.r, color.r, transmittance(0.8f * depth)),
                 oro_mixf(air.g, color.g, transmittance(depth)),
                 oro_mixf(air.b, color.b, transmittance(1.35f * depth))};
}

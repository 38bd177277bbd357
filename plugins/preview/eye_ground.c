/* Ground and water from close by: smooth between the scene's samples, with a texture finer than
 * they are. */
#include "eye.h"
#include <orograph/kit/noise.h>

/* Octaves are worked out LANES at a time, side by side. */
enum { LANES = 4, TEXTURE_OCTAVES = 2 * LANES, WAVE_OCTAVES = LANES, FRAY_OCTAVES = LANES };
enum { TEXTURE_SEED = 100, WAVE_SEED = 200, FRAY_SEED = 300, BEDS_SEED = 400 };
enum { BED_SIZES = 3 };

/* The longest wavelengths, in meters. Each further octave is OCTAVE_RATIO times as fine. */
#define TEXTURE_WAVELENGTH 9.0
#define WAVE_WAVELENGTH 6.0
#define OCTAVE_RATIO 2.7

#define THICKEST_BED 7.0 /* meters, in the texture of cliffs */

/* Water's reflectance when seen from straight above. */
#define WATER_REFLECTANCE 0.02f

/* A dry sample beside water takes its level, so that the shore is where the two surfaces cross. */
static void level_row(const scene *s, void *context, int32_t y)
{
    float *level = row_of(s, context, y), *wet = row_of(s, s->wet, y);
    const int32_t north = y > 0 ? y - 1 : y, south = y < s->height - 1 ? y + 1 : y;
    float *beside = oro_scratch(s->node, s->width + 2, sizeof(float));
    for (int32_t x = 0; x < s->width + 2; x++)
        beside[x] = -1;
    for (int32_t row = north; row <= south; row++) {
        const float *ground = row_of(s, s->ground, row), *surface = row_of(s, s->surface, row);
        for (int32_t x = 0; x < s->width; x++)
            beside[x + 1] = oro_maxf(beside[x + 1], surface[x] > ground[x] ? surface[x] : -1);
    }
    const float *ground = row_of(s, s->ground, y), *surface = row_of(s, s->surface, y);
    for (int32_t x = 0; x < s->width; x++) {
        const float nearby = oro_maxf(oro_maxf(beside[x], beside[x + 1]), beside[x + 2]);
        level[x] =
            surface[x] > ground[x] ? surface[x] : oro_maxf(oro_minf(nearby, ground[x]), s->sea);
        wet[x] = nearby > 0 ? 0 : wet[x];
    }
}

/* What stays in the scene's `wet` is water without a level, from a mask or a river's line. */
float *find_water_level(const scene *s)
{
    float *level = new_plane(s);
    for_each_row(s, level_row, level);
    return level;
}

float bilinear(const scene *s, const float *plane, double x, double y)
{
    return sample(plane, spot_near(s, x, y));
}

/* The four samples around a place along one axis, with a cubic B-spline's weights for them. */
typedef struct {
    int32_t index[4];
    float weight[4], slope[4];
} spline_taps;

ORO_INLINE spline_taps taps_at(double position, int32_t samples)
{
    const double within = oro_clamp(position, 0, samples - 1.001);
    const int32_t cell = (int32_t)within;
    const float t = (float)(within - cell), u = 1 - t, sixth = 1.0f / 6;
    return (spline_taps){{cell - (cell > 0), cell, cell + 1, cell + 1 + (cell + 2 < samples)},
                         {u * u * u * sixth, (4 + t * t * (3 * t - 6)) * sixth,
                          (4 + u * u * (3 * u - 6)) * sixth, t * t * t * sixth},
                         {-0.5f * u * u, t * (1.5f * t - 2), u * (2 - 1.5f * u), 0.5f * t * t}};
}

typedef struct {
    float z, east, south; /* a height, and its rise each way */
} tangent_plane;

/* A B-spline has no jumps in curvature, which would show the grid in the shading. */
ORO_INLINE tangent_plane ground_near(const scene *s, double x, double y)
{
    const spline_taps across = taps_at(x, s->width), down = taps_at(y, s->height);
    const float base = row_of(s, s->ground, down.index[1])[across.index[1]];
    tangent_plane sum = {0};
    for (int32_t j = 0; j < 4; j++) {
        const float *row = row_of(s, s->ground, down.index[j]);
        float z = 0, east = 0;
        for (int32_t i = 0; i < 4; i++) {
            z += (row[across.index[i]] - base) * across.weight[i];
            east += (row[across.index[i]] - base) * across.slope[i];
        }
        sum.z += z * down.weight[j];
        sum.east += east * down.weight[j];
        sum.south += z * down.slope[j];
    }
    sum.z += base;
    return sum;
}

float smooth_ground(const scene *s, double x, double y)
{
    return ground_near(s, x, y).z;
}

/* Octaves of equal strength, without those that a pixel of `footprint` wavelengths cannot show. */
static float filtered_noise(uint32_t seed, int32_t octaves, double x, double y, float footprint)
{
    float sum = 0;
    for (int32_t first = 0; first < octaves && footprint < 1; first += LANES) {
        double east[LANES], south[LANES];
        float parts[LANES];
        for (int32_t k = 0; k < LANES; k++) {
            east[k] = 0.8 * x + 0.6 * y;
            south[k] = 0.8 * y - 0.6 * x;
            parts[k] = oro_clampf(2 - 2 * footprint, 0, 1);
            x = east[k] * OCTAVE_RATIO;
            y = south[k] * OCTAVE_RATIO;
            footprint *= (float)OCTAVE_RATIO;
        }
#pragma GCC unroll 1
        for (int32_t k = 0; k < LANES; k++)
            parts[k] *= noise_in_cell(seed + (uint32_t)(first + k), noise_place_of(east[k]),
                                      noise_place_of(south[k]), 1);
        for (int32_t k = 0; k < LANES; k++)
            sum += parts[k];
    }
    return sum;
}

/* A place that a ray has hit. */
typedef struct {
    double x, y;
    tangent_plane ground;
    float pixel;     /* the cells that a pixel spans there, across the view */
    float footprint; /* and on the ground, as a mean of both ways */
} hit;

static float noise_on(const scene *s, const hit *at, uint32_t seed, int32_t octaves,
                      double wavelength)
{
    const double per_cell = oro_min(s->grid.spacing / wavelength, 1e6);
    /* Height shifts the pattern, or it would run down cliffs in streaks. */
    const double shift = 0.6 * at->ground.z;
    return filtered_noise(seed, octaves, (at->x + shift) * per_cell, (at->y - shift) * per_cell,
                          (float)(at->footprint * per_cell));
}

/* Where to look up colors: a little off, so that their borders fray and show no cells. */
static spot frayed_spot(const scene *s, const hit *at)
{
    const float reach = (float)oro_min(0.55, 2 / s->grid.spacing);
    return spot_near(
        s, at->x + reach * filtered_noise(FRAY_SEED, FRAY_OCTAVES, at->x, at->y, at->footprint),
        at->y + reach * filtered_noise(FRAY_SEED + FRAY_OCTAVES, FRAY_OCTAVES, at->x, at->y,
                                       at->footprint));
}

/* A course of blocks in a wall, in which a pixel spans `pixel` beds: each has its own shade, and
 * lies in shadow along its joints and under the bed above. */
static float masonry(uint32_t seed, double along, double up, float pixel)
{
    const double bed = oro_floor(up);
    const uint32_t course = oro_hash32(seed, oro_low_bits(bed), 0);
    along = along * (0.3f + 0.6f * oro_unitf(course << 8)) + oro_unitf(course << 16);
    const double joint = oro_floor(along);
    const uint32_t block = oro_hash32(course, oro_low_bits(joint), 1);
    const float width = 0.07f + pixel, thin = 0.07f / width;
    const float under =
        oro_maxf(1 - (float)(bed + 1 - up) / (2 * width), 0) * oro_unitf(course << 4);
    const float beside =
        oro_maxf(1 - (float)(along - joint) / (0.6f * width), 0) * oro_unitf(block << 12);
    return oro_clampf(2 - 3 * pixel, 0, 1) * (0.7f * oro_unitf(course) + 0.45f * oro_unitf(block) -
                                              0.45f - thin * (1.9f * under + 1.4f * beside));
}

/* A map has too few samples on a cliff for its beds and joints, so they are drawn here. */
static float cliff_texture(const scene *s, const hit *at)
{
    const double spacing = s->grid.spacing, x = at->x * spacing, y = at->y * spacing;
    const double z = at->ground.z / s->cells_a_meter;
    const float pixel = (float)oro_min(at->pixel * spacing, 1e6);
    const float bend =
        filtered_noise(BEDS_SEED, LANES, (x + z / 3) / 60, (y - z / 3) / 60, pixel / 60);
    const float grit = filtered_noise(BEDS_SEED + LANES, LANES, (x + y) / 5, z / 1.5, pixel / 1.5f);
    const double along = 0.8 * x + 0.6 * y + 0.8 * bend + 0.25 * grit;
    const double up =
        z + 0.45 * bend + 0.1 * grit + 2.2 * oro_sin_turns(z / 23) + 0.5 * oro_sin_turns(z / 6.1);
    float sum = 0.35f * grit + 0.2f * bend;
    double thickness = THICKEST_BED;
    for (uint32_t k = 0; k < BED_SIZES; k++, thickness /= OCTAVE_RATIO)
        sum += masonry(BEDS_SEED + k, along / thickness, up / thickness, pixel / (float)thickness) /
               (1 + 0.3f * (float)k);
    return 1.8f * sum;
}

static float texture_at(const scene *s, const hit *at)
{
    const float slope =
        sqrtf(at->ground.east * at->ground.east + at->ground.south * at->ground.south);
    const float cliff =
        s->look->bedding * oro_smoothstepf(1.1f, 1.8f, slope / s->look->exaggeration);
    return (cliff < 1
                ? (1 - cliff) * noise_on(s, at, TEXTURE_SEED, TEXTURE_OCTAVES, TEXTURE_WAVELENGTH)
                : 0) +
           (cliff > 0 ? cliff * cliff_texture(s, at) : 0);
}

static rgb lit_ground(const viewer *v, const hit *at, spot here)
{
    const scene *s = v->s;
    const lighting *l = &v->light;
    const rgb color = {sample(s->color.rgb[0], here), sample(s->color.rgb[1], here),
                       sample(s->color.rgb[2], here)};
    const float texture = texture_at(s, at);
    /* Snow and sand are smoother than grass and rock. */
    const float roughness = (0.45f + s->look->grain) * (1.1f - color.g) * texture;
    const rgb mottle = {1 + 0.75f * roughness, 1 + 0.55f * roughness, 1 + 0.45f * roughness};
    const rgb albedo = multiply_rgb(multiply_rgb(color, color), mottle);

    const tangent_plane g = at->ground;
    const float up = 1 / sqrtf(g.east * g.east + g.south * g.south + 1);
    const float toward = (g.east * l->east + g.south * l->south) * up;
    const float open = sample(s->sky, here);
    const float direct = oro_maxf(l->up * up - toward + 0.2f * roughness, 0) *
                         sample(s->sun, here) * (0.85f + 0.15f * open);
    const rgb bounce = scale_rgb(multiply_rgb(v->sun, albedo), v->sky.r * l->up * (1 - open));
    const rgb light =
        add_rgb(scale_rgb(v->sun, direct), scale_rgb(v->sky, open * (1 - 0.35f * toward)));
    return multiply_rgb(albedo, add_rgb(light, bounce));
}

/* Foam, in 0..1, where a river falls steeply. */
static float foam_at(const viewer *v, const hit *at, float waves)
{
    const scene *s = v->s;
    const spot here = spot_near(s, at->x, at->y);
    const float *corner = v->level + here.index;
    const float least = oro_minf(oro_minf(corner[0], corner[1]), corner[here.stride]);
    const float fall = fabsf(corner[1] - corner[0]) + fabsf(corner[here.stride] - corner[0]);
    if (least <= oro_maxf(s->sea, 0))
        return 0;
    return 0.7f * oro_smoothstepf(0.15f, 0.8f, fall / s->look->exaggeration * (1 + waves));
}

/* `meters` of water over a bed of the given color. Reflection follows Schlick (1994). */
static fragment shade_water(const viewer *v, const hit *at, rgb bed, float meters, float rise)
{
    static const rgb shallows = {0.030f, 0.150f, 0.150f}, deeps = {0.006f, 0.045f, 0.100f};
    const scene *s = v->s;
    const hit level = {at->x, at->y, {0, 0, 0}, at->pixel, at->footprint};
    const float waves = noise_on(s, &level, WAVE_SEED, WAVE_OCTAVES, WAVE_WAVELENGTH);
    const float lit = 0.35f + 0.65f * bilinear(s, s->sun, at->x, at->y);
    const rgb light = add_rgb(scale_rgb(v->sun, v->light.up * lit), v->sky);
    const rgb body = multiply_rgb(mix_rgb(deeps, shallows, 1 / (1 + meters / 4)), light);
    const float murk = 1 + 1.2f * meters, foam = foam_at(v, at, waves);
    const rgb color = mix_rgb(body, scale_rgb(bed, 0.7f), 1 / (murk * murk));

    /* At a glancing angle the eye sees mostly those sides of the waves that face it. */
    const float tilt = 0.02f + 0.04f * waves;
    const float glancing = oro_clampf(1 + rise / sqrtf(1 + rise * rise) - 2 * tilt, 0, 1);
    const float square = glancing * glancing;
    const float fresnel = oro_mixf(WATER_REFLECTANCE, 0.85f, square * square * glancing);
    return (fragment){.color = mix_rgb(color, scale_rgb(light, 0.8f), foam),
                      .mirror = fresnel * (1 - foam) * oro_minf(meters * 20, 1),
                      .ripple = tilt * oro_minf(0.25f - 3 * rise, 1)};
}

fragment shade_ground(const viewer *v, const slice *cut, float ahead, float rise, bool is_water)
{
    /* Of water that has no level of its own, and of the sea past the map, in meters. */
    const float usual_depth = 1.5f, open_sea_depth = 100;
    const scene *s = v->s;
    hit at = {.x = v->eye.x + cut->dx * ahead, .y = v->eye.y + cut->dy * ahead};
    at.ground = ground_near(s, at.x, at.y);
    at.pixel = ahead / v->focal;
    const float past_map = (float)oro_max(oro_max(-at.x, at.x - (s->width - 1)),
                                          oro_max(-at.y, at.y - (s->height - 1)));
    float meters = (bilinear(s, v->level, at.x, at.y) - at.ground.z) / (float)s->cells_a_meter;
    meters = is_water ? meters : 0;
    if (past_map > 0.01f && is_water)
        meters = meters > 0 ? meters + past_map * (float)s->grid.spacing / 20 : open_sea_depth;

    const float climb = at.ground.east * (float)cut->dx + at.ground.south * (float)cut->dy;
    const float incidence = oro_clampf(fabsf((meters > 0 ? 0 : climb) - rise), 1e-4f, 1);
    at.footprint = 1.5f * at.pixel / sqrtf(incidence);
    const spot here = frayed_spot(s, &at);
    const rgb ground = lit_ground(v, &at, here);
    if (meters <= 0)
        meters = usual_depth * (2 * sample(s->wet, here) - 1);
    return meters > 0 ? shade_water(v, &at, ground, oro_minf(meters, open_sea_depth), rise)
                      : (fragment){.color = ground};
}

fragment shade_solid(const viewer *v, const slice *cut, const solid_hit *found, float rise)
{
    const float ahead = (float)found->ahead, pixel = ahead / v->focal;
    const hit at = {.x = v->eye.x + cut->dx * ahead,
                    .y = v->eye.y + cut->dy * ahead,
                    .ground.z = (float)v->eye.z + rise * ahead,
                    .footprint = 1.5f * pixel / sqrtf(oro_clampf(fabsf(rise), 0.01f, 1))};
    const float wear = noise_on(v->s, &at, TEXTURE_SEED, TEXTURE_OCTAVES, TEXTURE_WAVELENGTH);
    return (fragment){
        .ahead = ahead, .color = scale_rgb(found->light, 1 + 0.14f * wear), .is_solid = true};
}

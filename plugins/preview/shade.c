/* Lights the ground and the water. Light adds up in the square of sRGB, which is close to linear
 * and cheap to undo. */
#include "preview.h"
#include <orograph/kit/fbm.h>

/* One row, in the terms that all three parts of its color share. */
typedef struct {
    int32_t wet_first, wet_end; /* all its water lies in these columns */
    float *direct, *ambient;    /* light on the ground */
    float *depth;               /* of the water, by per_depth */
    float *surf;                /* in 0..1 */
} row_light;

lighting choose_lighting(const scene *s)
{
    const preview *look = s->look;
    const float up = oro_sin_turnsf(look->sun_height / 360);
    const float out = oro_cos_turnsf(look->sun_height / 360);
    const int has_air = look->palette != PALETTE_MOON;
    const int is_neutral = look->palette == PALETTE_GRAY || look->palette == PALETTE_ATLAS;
    const float blue_sky[] = {0.28f, 0.33f, 0.45f}, dusty_sky[] = {0.30f, 0.29f, 0.38f};
    const float *tinted = look->palette == PALETTE_DESERT ? dusty_sky : blue_sky;
    lighting l = {out * oro_sin_turnsf(look->sun / 360),
                  -out * oro_cos_turnsf(look->sun / 360),
                  up,
                  {0},
                  {0},
                  0};
    for (int k = 0; k < 3; k++) {
        l.sky[k] = !has_air ? 0.06f : is_neutral ? 0.32f : tinted[k];
        /* A low sun is made up for only in part, or every slope that faces it would burn out. */
        l.sun[k] = (1 - l.sky[k]) / oro_maxf(up, 0.35f);
    }
    const double deep = oro_clamp(0.7 * s->sea / s->cells_a_meter, 6, 250);
    l.per_depth = (float)oro_clamp(1 / (deep * s->cells_a_meter), 1e-9, 1e9);
    return l;
}

/* Sunlight that varies from place to place reads as small bumps. */
static void add_grain(const scene *s, int32_t y, float *restrict direct)
{
    const oro_grid cells = {.width = s->width, .height = s->height, .spacing = 1};
    const fbm bumps = {2, 4 * hairline(s), 2, 1.3f};
    const float depth = 0.6f * s->look->grain;
    float *noise = scratch_row(s);
    fbm_row(&bumps, &cells, 0, y, s->width, noise);
    for (int32_t x = 0; x < s->width; x++)
        direct[x] *= oro_maxf(1 + depth * noise[x], 0);
}

static void measure_light(const scene *s, const lighting *l, int32_t y, row_light row)
{
    const float *ground = row_of(s, s->ground, y), *surface = row_of(s, s->surface, y);
    const float *sun = row_of(s, s->sun, y), *sky = row_of(s, s->sky, y);
    const float sea = s->sea;
    const float surf_width = 3 * (float)hairline(s);
    const lighting from = *l;
    float *east = scratch_row(s), *south = scratch_row(s);
    float *restrict direct = row.direct, *restrict ambient = row.ambient;
    float *restrict depth = row.depth, *restrict surf = row.surf;
    slope_row(s, s->ground, y, east, south);

    for (int32_t x = 0; x < s->width; x++) {
        const float up = 1 / sqrtf(east[x] * east[x] + south[x] * south[x] + 1);
        const float toward = (east[x] * from.east + south[x] * from.south) * up;
        direct[x] = oro_maxf(from.up * up - toward, 0) * sun[x] * (0.85f + 0.15f * sky[x]);
        /* The sky is brighter on the sun's side, which keeps relief visible in the shade. */
        ambient[x] = sky[x] * (1 - 0.35f * toward);
    }
    for (int32_t x = row.wet_first; x < row.wet_end; x++) {
        const float slope = sqrtf(east[x] * east[x] + south[x] * south[x]) + 1e-12f;
        const float below = surface[x] - ground[x], is_sea = surface[x] <= sea ? 1.0f : 0.0f;
        /* Rivers and lakes are seldom deep, yet must read as water. */
        depth[x] = below * from.per_depth + 0.3f * (1 - is_sea);
        surf[x] = 0.3f * is_sea * oro_maxf(1 - below / (slope * surf_width), 0);
    }
}

/* Rivers foam where they fall steeply. */
static void whiten_falls(const scene *s, int32_t y, row_light row)
{
    float *restrict surf = row.surf;
    const float *surface = row_of(s, s->surface, y), *wet = row_of(s, s->wet, y);
    const float true_scale = 1 / s->look->exaggeration, sea = s->sea;
    float *east = scratch_row(s), *south = scratch_row(s);
    slope_row(s, s->surface, y, east, south);
    for (int32_t x = row.wet_first; x < row.wet_end; x++) {
        const float slope = sqrtf(east[x] * east[x] + south[x] * south[x]) * true_scale;
        const float foam = oro_clampf(slope - 0.45f, 0, 0.7f) * wet[x] * wet[x];
        surf[x] += surface[x] > sea ? foam : 0;
    }
}

/* Rolls highlights off, so that sunlit snow keeps its relief, and returns to sRGB. The brightest
 * part sets the pace for all three, or sunlit sand would turn yellow. */
void develop(int32_t count, float *restrict r, float *restrict g, float *restrict b)
{
    const float knee = 0.6f;
    for (int32_t x = 0; x < count; x++) {
        const float most = oro_maxf(oro_maxf(r[x], g[x]), oro_maxf(b[x], knee));
        const float over = (most - knee) / (1 - knee);
        const float scale = (knee + (1 - knee) * over / (1 + over)) / most;
        r[x] = sqrtf(oro_maxf(r[x] * scale, 0));
        g[x] = sqrtf(oro_maxf(g[x] * scale, 0));
        b[x] = sqrtf(oro_maxf(b[x] * scale, 0));
    }
}

/* The light on one part of the color, red, green or blue, along a row. */
typedef struct {
    float sun, sky, bounce;
    const float *direct, *ambient, *open;
} part_light;

ORO_INLINE float light_on_ground(part_light l, float albedo, int32_t x)
{
    return l.sun * l.direct[x] + l.sky * l.ambient[x] + l.bounce * albedo * (1 - l.open[x]);
}

static void shade_dry(part_light l, int32_t first, int32_t end, float *restrict color)
{
    for (int32_t x = first; x < end; x++) {
        const float albedo = color[x] * color[x];
        color[x] = albedo * light_on_ground(l, albedo, x);
    }
}

static void shade_part(const scene *s, const lighting *l, int32_t y, row_light row, int32_t k)
{
    static const float seabed[] = {0.56f, 0.58f, 0.42f}, absorbed[] = {22, 9, 8};
    static const float shallows[] = {0.030f, 0.290f, 0.360f}, deeps[] = {0.006f, 0.045f, 0.125f};
    const float *wet = row_of(s, s->wet, y), *lit = row_of(s, s->sun, y);
    const float level_sun = l->sun[k] * l->up;
    /* What hides the sky is sunlit ground, mostly of the same color. */
    const part_light part = {l->sun[k],  l->sky[k],   l->sky[0] * level_sun,
                             row.direct, row.ambient, row_of(s, s->sky, y)};
    float *restrict color = row_of(s, s->color.rgb[k], y);
    for (int32_t x = row.wet_first; x < row.wet_end; x++) {
        const float albedo = color[x] * color[x], on_ground = light_on_ground(part, albedo, x);
        const float on_water = level_sun * (0.35f + 0.65f * lit[x]) + part.sky;
        const float land = albedo * on_ground, depth = row.depth[x];
        const float body = oro_mixf(deeps[k], shallows[k], 1 / (1 + 2 * depth + 3 * depth * depth));
        const float haze = 1 + absorbed[k] * depth;
        const float bed = oro_mixf(land, seabed[k] * on_ground, 0.8f);
        const float water = oro_mixf(body * on_water, bed, 0.85f / (haze * haze));
        color[x] = oro_mixf(land, oro_mixf(water, on_water, row.surf[x]), wet[x]);
    }
    shade_dry(part, 0, row.wet_first, color);
    shade_dry(part, row.wet_end, s->width, color);
}

static bool is_dry(const float *wet, int32_t count)
{
    uint32_t any = 0;
    for (int32_t x = 0; x < count; x++)
        any |= oro_bitsf(wet[x]);
    return !any;
}

static void shade_row(const scene *s, void *context, int32_t y)
{
    enum { RUN = 64 };
    const lighting *l = context;
    const float *wet = row_of(s, s->wet, y);
    row_light row = {0, 0, scratch_row(s), scratch_row(s), scratch_row(s), scratch_row(s)};
    for (int32_t x = 0; x < s->width; x += RUN) {
        const int32_t count = (int32_t)oro_clampi(s->width - x, 1, RUN);
        if (is_dry(wet + x, count))
            continue;
        row.wet_first = row.wet_end ? row.wet_first : x;
        row.wet_end = x + count;
    }
    measure_light(s, l, y, row);
    if (row.wet_end)
        whiten_falls(s, y, row);
    if (s->look->grain > 0)
        add_grain(s, y, row.direct);
    for (int32_t k = 0; k < 3; k++)
        shade_part(s, l, y, row, k);
    float *const *rgb = s->color.rgb;
    develop(s->width, row_of(s, rgb[0], y), row_of(s, rgb[1], y), row_of(s, rgb[2], y));
}

void shade(const scene *s)
{
    lighting l = choose_lighting(s);
    for_each_row(s, shade_row, &l);
}

/* Where rock comes through the soil, and where its stones come to lie. Soil thins with slope and on
 * convex ground (Heimsath and others, 1997). */
#include "ground/runoff.h"
#include "ground/weather/weather.h"

#define STEEPEST 2.5f /* a slope beyond which nothing more changes */

/* The slope at which rock shows: 11 degrees without soil, 42 at a half, and none at 1. */
ORO_INLINE float baring_slope(float soil)
{
    return 0.2f + soil / sqrtf(1.01f - soil);
}

patch sparse_noise(oro_node *node, const weather *w, fbm noise, double units, patch model)
{
    return patch_noise(node, noise, patch_around(model, oro_max(units * w->unit, 2 * w->cell), 0));
}

static patch expose_rock(oro_node *node, const weather *w, const hillsides *sides)
{
    const fbm outcrops = {oro_hash(node->seed, SEED_OUTCROPS), 36 * w->unit, 4, 0.85f};
    const patch exposure =
        patch_filter(node, sparse_noise(node, w, outcrops, 2, sides->slope), sides->slope);
    const patch ground = patch_part(sides->ground, exposure.rect);
    const int64_t down = ground.view.stride;
    const float per_cell = (float)(1 / w->cell);
    for (int32_t y = 0; y < exposure.rect.height; y++) {
        const float *z = patch_row(&ground, y), *slopes = patch_row(&sides->slope, y),
                    *soil = patch_row(&sides->soil, y);
        float *restrict row = patch_row(&exposure, y);
        for (int32_t x = 0; x < exposure.rect.width; x++) {
            const float slope = at_most(slopes[x], STEEPEST);
            const float bulge = ((z[x] - z[x - 1]) + (z[x] - z[x + 1])) +
                                ((z[x] - z[x - down]) + (z[x] - z[x + down]));
            const float convexity = oro_clampf(bulge * per_cell, -1, 1);
            const float crest =
                1.2f * at_least(convexity, 0); /* which is level, but has steep sides */
            row[x] = sqrtf(slope * slope + crest * crest) + 0.3f * convexity +
                     row[x] * (0.15f + 0.45f * at_most(slope, 1)) -
                     baring_slope(held_to(soil[x], 0, 1));
        }
    }
    return exposure;
}

static patch shed_debris(oro_node *node, const weather *w, const hillsides *sides, patch first)
{
    const patch supply = patch_like(node, sides->exposure);
    for (int32_t y = 0; y < supply.rect.height; y++) {
        const float *exposure = patch_row(&sides->exposure, y),
                    *slope = patch_row(&sides->slope, y);
        float *restrict row = patch_row(&supply, y);
        for (int32_t x = 0; x < supply.rect.width; x++)
            row[x] = ramp(-0.05f, 0.25f, exposure[x]) * at_most(slope[x], 1);
    }
    const patch debris = patch_like(node, first);
    run_off(node, sides->ground, supply, (int32_t)oro_max(run_length(0) * w->unit / w->cell, 1),
            debris);
    return debris;
}

/* A factor about 1 that changes over some hundred meters: no one texture covers real ground. */
static patch vary(oro_node *node, const weather *w, int32_t stream, float spread, patch model)
{
    const fbm noise = {oro_hash(node->seed, stream), 56 * w->unit, 3, 0.75f};
    const patch p = sparse_noise(node, w, noise, 4, model);
    for (int32_t y = 0; y < p.rect.height; y++) {
        float *row = patch_row(&p, y);
        for (int32_t x = 0; x < p.rect.width; x++)
            row[x] = 2 / (1 + oro_expf(-spread * row[x]));
    }
    return p;
}

hillsides survey_hillsides(oro_node *node, const weather *w, patch ground, patch soil, patch first)
{
    const int32_t rim = run_length(0) + RUNOFF_RIM + 1;
    patch all = first;
    all.rect = oro_rect_grown(first.rect, rim, rim);
    hillsides sides = {.ground = patch_filter(node, ground, all)};
    sides.slope = patch_slope(node, sides.ground);
    sides.soil = node->in[SOIL]->is_number
                     ? patch_filled(node, sides.slope, *soil.view.data)
                     : patch_filter(node, patch_part(soil, ground.rect), sides.slope);
    sides.exposure = expose_rock(node, w, &sides);
    sides.debris = shed_debris(node, w, &sides, first);
    sides.dissection = vary(node, w, SEED_DISSECTION, 3.5f, first);
    sides.roughness = vary(node, w, SEED_ROUGHNESS, 4, first);
    return sides;
}

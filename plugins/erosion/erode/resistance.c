/* How each cell of a level resists: by its hardness, by `keep`, and by the rock's own variety. */
#include "erosion/erode/landscape.h"
#include <orograph/kit/noise.h>

#define PATCH_WAVELENGTH 4.3f /* in cells */
#define PATCH_SPREAD 1.2f     /* noise of 1 multiplies a cell's erodibility by e to this */
#define UNDER_SOIL 0.2f       /* of that, what is left under soil, where patches would be lumps */
#define REGION_SPREAD 2       /* and a region's by e to this */
#define REGION_WAVELENGTH 1.2 /* in feature sizes */
#define REGION_SAMPLES 6      /* to that wavelength */

#define LEAST_RAIN 1e-6f
#define MOST_RAIN 1000

/* Regions of weaker and stronger rock, the same on all levels, so that one texture does not cover
 * the map. */
static const float *find_regions(const landscape *land)
{
    const double cell = REGION_WAVELENGTH * land->setting->feature_size / REGION_SAMPLES;
    const patch coarse = patch_like(land->node, patch_around(land->frame, cell, 0));
    const uint64_t seed = oro_hash(land->node->seed, INT64_MIN);
    for (int32_t y = 0; y < coarse.rect.height; y++)
        for (int32_t x = 0; x < coarse.rect.width; x++)
            patch_row(&coarse, y)[x] =
                REGION_SPREAD * noise_at(seed, (double)(coarse.rect.x + x) / REGION_SAMPLES,
                                         (double)(coarse.rect.y + y) / REGION_SAMPLES);
    return patch_filter(land->node, coarse, land->frame).view.data;
}

/* Turns hardness, which is raised where the ground is kept, into freedom. */
static void find_freedom(landscape *land, float *hardness)
{
    land->freedom = hardness ? hardness : plane_of_value(land, land->leeway ? 0 : 1);
    const float *keep = land->leeway;
    float *restrict values = land->freedom;
    for (int32_t i = 0; (hardness || keep) && i < land->cells; i++) {
        const float softness =
            (1 - oro_clampf(values[i], 0, 1)) * (keep ? 1 - oro_clampf(keep[i], 0, 1) : 1);
        values[i] = softness * softness;
    }
}

void find_resistance(landscape *land, const lattice *on)
{
    oro_node *node = land->node;
    land->leeway = read_input(node, land->setting, on, KEEP, land->frame);
    find_freedom(land, read_input(node, land->setting, on, HARDNESS, land->frame));
    if (land->leeway)
        find_leeway(land);
    float *restrict values = land->erodibility =
        cell_noise(node, land->frame, oro_hash(land->seed, PATCHES), PATCH_WAVELENGTH);
    const uint64_t mark = oro_scratch_mark(node);
    const float *regions = is_washed(land->level) ? find_regions(land) : plane_of_value(land, 0);
    const float spread = PATCH_SPREAD * oro_mixf(1, UNDER_SOIL, soil_cover(land)),
                *freedom = land->freedom;
    for (int32_t i = 0; i < land->cells; i++)
        values[i] = freedom[i] * oro_expf(spread * values[i] + regions[i]);
    oro_scratch_rewind(node, mark);
}

void find_rain(landscape *land, const lattice *on)
{
    float *given = read_input(land->node, land->setting, on, RAIN, land->frame);
    float *restrict rain = land->rain = given ? given : plane_of_value(land, 1);
    const float *h = land->rock;
    const int32_t width = land->width;
    for (int32_t i = 0; given && i < land->cells; i++)
        rain[i] = oro_clampf(rain[i], LEAST_RAIN, MOST_RAIN);
    for (int32_t i = width; i < land->cells - width; i++) {
        const bool is_flat = (h[i] == h[i - 1]) & (h[i] == h[i + 1]) & (h[i] == h[i - width]) &
                             (h[i] == h[i + width]);
        rain[i] = is_flat ? 0 : rain[i];
    }
}

/* How each cell of a level resists: by its hardness, by `keep`, and by the rock's own variety. */
#include "erosion/erode/landscape.h"
#include <orograph/kit/noise.h>

enum { REGION_RUN = 8 /* cells between samples of the regions' noise */ };

#define PATCH_WAVELENGTH 4.3  /* in cells */
#define PATCH_SPREAD 1.2f     /* noise of 1 multiplies a cell's erodibility by e to this */
#define REGION_SPREAD 2       /* and a region's by e to this */
#define REGION_WAVELENGTH 1.2 /* in feature sizes */

/* From a row of hardness, which it raises where the ground is kept. */
static void find_freedom(const landscape *land, int64_t y)
{
    float *hardness = field_row(land->erodibility, y), *freedom = field_row(land->freedom, y);
    for (int64_t x = 0; x < land->rock.width; x++) {
        const float keep = land->leeway.at ? oro_clampf(field_row(land->leeway, y)[x], 0, 1) : 0;
        hardness[x] = oro_mixf(oro_clampf(hardness[x], 0, 1), 1, keep);
        const float softness = 1 - hardness[x];
        freedom[x] = softness * softness;
    }
}

/* Regions of weaker and stronger rock, the same on all levels, so that one texture does not cover
 * the map. They are wide, so the noise is taken at the ends of each run of cells. */
static void vary_by_region(oro_node *node, const landscape *land, int64_t y)
{
    const int32_t width = (int32_t)land->rock.width, knots = width / REGION_RUN + 2;
    const uint64_t seed = oro_hash(node->seed, -1);
    const double step = land->spacing / (REGION_WAVELENGTH * land->setting->feature_size),
                 row = (double)y * step;
    float *restrict factors = oro_scratch(node, knots, sizeof(float));
    for (int32_t i = 0; i < knots; i++)
        factors[i] = oro_expf(REGION_SPREAD * noise_at(seed, i * REGION_RUN * step, row));
    float *restrict values = field_row(land->erodibility, y);
    for (int32_t first = 0, i = 0; first < width; first += REGION_RUN, i++)
        for (int32_t x = first; x < first + REGION_RUN && x < width; x++)
            values[x] *= oro_mixf(factors[i], factors[i + 1], (float)(x - first) / REGION_RUN);
}

/* Turns a row of hardness into one of erodibility, with harder and softer patches of its own. */
static void vary_erodibility(oro_node *node, const void *context, int64_t y)
{
    const landscape *land = context;
    const int64_t width = land->rock.width;
    const float *noise = noise_row(node, land, ERODIBILITY, PATCH_WAVELENGTH, y);
    float *restrict values = field_row(land->erodibility, y);
    const float spread = PATCH_SPREAD * bareness(land);
    if (land->freedom.at)
        find_freedom(land, y);
    for (int64_t x = 0; x < width; x++) {
        const float softness = 1 - oro_clampf(values[x], 0, 1);
        values[x] = softness * softness * oro_expf(spread * noise[x]);
    }
    if (is_washed(land->level))
        vary_by_region(node, land, y);
}

void find_resistance(landscape *land, int64_t width, int64_t height)
{
    oro_node *node = land->node;
    const setting *s = land->setting;
    if (s->keep.at)
        land->leeway = field_dilate(node, s->keep, width, height);
    if (s->keep.at || s->hardness.at)
        land->freedom = field_create(node, width, height);
    land->erodibility = s->hardness.at ? field_resample(node, s->hardness, width, height)
                                       : field_create(node, width, height);
    visit_rows(node, height, vary_erodibility, land);
    if (s->keep.at)
        find_leeway(land);
}

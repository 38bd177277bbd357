/* Where the continents lie. */
#include "world/plates/plates.h"

#define DEVIATION 0.28f
#define GOLDEN_TURN 0.190983   /* of which no multiples are near parallel */
#define ADDED_BY_BORDERS 0.02f /* on average */

/* The longest forms of the crust. They are bent waves, since noise also has far longer ones, which
 * would give some worlds hardly any sea. */
static patch find_continents(oro_node *node, double cell, patch lattice)
{
    enum { WAVES = 7 };
    const double shortest = 2.6, stretch = 1.14, height = 0.115, bend = 2.5 * cell;
    const patch sum =
        patch_filled(node, patch_around(lattice, oro_max(cell / 8, lattice.cell), 0), 0);
    const uint64_t seed = oro_hash(node->seed, SEED_CONTINENTS);
    const patch bends[] = {patch_noise(node, (fbm){oro_hash(seed, 0), 7 * cell, 1, 1}, sum),
                           patch_noise(node, (fbm){oro_hash(seed, 1), 7 * cell, 1, 1}, sum)};
    for (int32_t k = 0; k < WAVES; k++) {
        const double length = cell * shortest * oro_powi(stretch, k);
        const double heading = oro_unit(seed) + GOLDEN_TURN * k,
                     phase = oro_unit(oro_hash2(seed, k, 0));
        const double east = oro_cos_turns(heading) / length,
                     south = oro_sin_turns(heading) / length;
        for (int32_t y = 0; y < sum.rect.height && 2 * sum.cell < length; y++)
            for (int32_t x = 0; x < sum.rect.width; x++) {
                const double turns = phase +
                                     east * (patch_x(&sum, x) + bend * patch_row(&bends[0], y)[x]) +
                                     south * (patch_y(&sum, y) + bend * patch_row(&bends[1], y)[x]);
                patch_row(&sum, y)[x] += (float)(height * oro_sin_turns(turns));
            }
    }
    return patch_filter(node, sum, lattice);
}

patch find_crust(oro_node *node, double cell, float land, patch lattice)
{
    const patch crust = find_continents(node, cell, lattice);
    const patch detail =
        pyramid_noise(node, oro_hash(node->seed, SEED_CRUST), cell / 2, 0.55f, lattice);
    /* The logistic curve is close enough to the crust's own distribution. */
    const float mean =
        DEVIATION / 1.7f * oro_logf((land + 1e-4f) / (1.0001f - land)) - ADDED_BY_BORDERS;
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const float *bays = patch_row(&detail, y);
        float *restrict row = patch_row(&crust, y);
        for (int32_t x = 0; x < lattice.rect.width; x++)
            row[x] += mean + 0.6f * bays[x];
    }
    return crust;
}

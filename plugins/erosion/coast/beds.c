/* A cliff is a pile of beds. Each breaks back along joints of its own, so the face is blocks and
 * ledges, and nothing runs down the whole of it. */
#include "erosion/coast/shore.h"

#define DIP 0.07f        /* the beds' fall for each meter across their strike */
#define UNEVENNESS 0.38f /* of the beds' thickness */
#define BLOCK_LENGTH 1.1 /* between joints, in thicknesses */
#define JUT 0.45f        /* in setbacks: the most that each set of joints moves a bed's edge */

/* Whose edges may pass a place: the bed that an even face would have there, and those around it. */
enum { BEDS_BELOW = 1, BEDS_ABOVE = 1 };

/* From -1 to 1. */
ORO_INLINE float chance(uint32_t key, uint32_t a, uint32_t b)
{
    return 0x1p-31f * (float)(int32_t)oro_hash32(key, a, b);
}

/* How far a bed's block stands out. A joint takes the share 1 / `sharpness` of a block. */
ORO_INLINE float jut(uint32_t key, uint32_t bed, noise_place place, float stagger, float sharpness)
{
    const float moved = place.fraction + stagger;
    const uint32_t block = place.cell + (moved >= 1 ? 1 : 0);
    const float past = oro_minf((moved >= 1 ? moved - 1 : moved) * sharpness, 1);
    const float before = chance(key, block - 1, bed);
    return before + (chance(key, block, bed) - before) * past;
}

void break_beds(uint64_t seed, float thickness, float boldness, float spacing,
                const cliff_face *face)
{
    const float setback = thickness / CLIFF_SLOPE;
    const float shown = oro_smoothstepf(1, 2.2f, setback / spacing);
    const float per_riser = 1 / oro_clampf(1.2f * spacing / setback, 0.33f, 0.6f);
    const float sharpness = oro_clampf((float)BLOCK_LENGTH * thickness / (2 * spacing), 1, 6);
    const double per_block = 1 / (BLOCK_LENGTH * thickness);
    const uint32_t key = (uint32_t)seed;
    const cliff_face f = *face;
    if (shown == 0)
        return;
    INDEPENDENT
    for (int32_t i = 0; i < f.count; i++) {
        const noise_place along = noise_place_of(f.along[i] * per_block),
                          across = noise_place_of(f.across[i] * per_block);
        const noise_place tilt = noise_place_of(f.across[i] * (DIP / thickness));
        const float even = oro_minf(f.even[i] / thickness, 1e6f) + tilt.fraction;
        const int32_t own = (int32_t)even;
        const uint32_t lowest = tilt.cell + (uint32_t)own - BEDS_BELOW;
        const float place = even - (float)own + BEDS_BELOW;
        float floor = UNEVENNESS * chance(key, 0, lowest), stepped = floor;
#pragma GCC unroll 4
        for (uint32_t k = 0; k <= BEDS_BELOW + BEDS_ABOVE; k++) {
            const uint32_t bed = lowest + k;
            const float luck = chance(key, 0, bed + 1), top = (float)(k + 1) + UNEVENNESS * luck;
            const float stagger = 0.5f + 0.49f * luck;
            const float edge =
                (floor + top) / 2 + JUT * (jut(key + 1, bed, along, stagger, sharpness) +
                                           jut(key + 2, bed, across, stagger, sharpness));
            /* No edge may reach as far as the beds that are left out. */
            const float held = oro_clampf(edge, (float)k - 0.7f, (float)k + 1.7f);
            stepped += (top - floor) * oro_clampf(0.5f + (place - held) * per_riser, 0, 1);
            floor = top;
        }
        const float change = shown * boldness * thickness * (stepped - place);
        f.rise[i] += change * oro_smoothstepf(0, 0.7f * thickness, f.even[i]);
    }
}

/* White noise on a patch's lattice, and streaks made of it. Both vectorize, and read no memory. */
#ifndef COMMON_SPECKLE_H
#define COMMON_SPECKLE_H

#include "common/patch.h"

/* What a step to the next sample adds to a place. */
#define SPECKLE_EAST 0x2c1b3c6du
#define SPECKLE_SOUTH 0x9e3779b9u

enum { STREAK_STEPS = 4 /* samples each way */ };

/* The place of the first sample of a row. */
static inline uint32_t speckle_row(const patch *p, int32_t y, uint32_t key)
{
    return key + (uint32_t)p->rect.x * SPECKLE_EAST + (uint32_t)(p->rect.y + y) * SPECKLE_SOUTH;
}

/* From -1 to 1. */
ORO_INLINE float speckle_at(uint32_t place)
{
    const uint32_t bits = (place ^ (place >> 15)) * 0x85ebca6bu;
    return (float)(int32_t)((bits ^ (bits >> 13)) * 0xc2b2ae35u) * 0x1p-31f;
}

ORO_INLINE uint32_t nearest_step(float samples)
{
    return (uint32_t)((int32_t)(samples + (STREAK_STEPS + 0.5f)) - STREAK_STEPS);
}

/* Its sum along a line up and down a slope (Cabral and Leedom, 1993). The deviation is 1.7. */
ORO_INLINE float streak_at(uint32_t place, gradient up)
{
    const float step = 1 / (oro_maxf(fabsf(up.east), fabsf(up.south)) + 1e-6f);
    const gradient way = {up.east * step, up.south * step};
    float sum = speckle_at(place);
#pragma GCC unroll 4
    for (int32_t i = 1; i <= STREAK_STEPS; i++) {
        const uint32_t offset = nearest_step((float)i * way.east) * SPECKLE_EAST +
                                nearest_step((float)i * way.south) * SPECKLE_SOUTH;
        sum += speckle_at(place + offset) + speckle_at(place - offset);
    }
    return sum;
}

#endif

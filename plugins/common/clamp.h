/* Clamps between constants, for any x but NaN. Comparing floats' bits as integers takes two
 * instructions, where gcc makes six of oro_clampf. */
#ifndef COMMON_CLAMP_H
#define COMMON_CLAMP_H

#include <orograph/math.h>

/* `high` is above 0. */
ORO_INLINE float quick_min(float x, float high)
{
    const int32_t bits = (int32_t)oro_bitsf(x), most = (int32_t)oro_bitsf(high);
    return oro_from_bitsf((uint32_t)(bits < most ? bits : most));
}

/* Likewise. Without a sign, the bits of what lies below a negative `low` are the greatest. */
ORO_INLINE float quick_clamp(float x, float low, float high)
{
    const uint32_t bits = oro_bitsf(quick_min(x, high)), least = oro_bitsf(low);
    if (low < 0)
        return oro_from_bitsf(bits < least ? bits : least);
    return oro_from_bitsf(
        (uint32_t)((int32_t)bits > (int32_t)least ? (int32_t)bits : (int32_t)least));
}

ORO_INLINE float unit_clamp(float x)
{
    return quick_clamp(x, 0, 1);
}

#endif

/* Limits and fades for loops that are full of them. Against a constant, gcc makes oro_minf a
 * comparison and a blend, and works out all that follows twice. Floats that are not negative have
 * the order of their bits, whose minimum is one instruction. No argument may be NaN. */
#ifndef COMMON_RAMPS_H
#define COMMON_RAMPS_H

#include <orograph/math.h>

/* The limit must not be negative, here and in at_most. */
ORO_INLINE float at_least(float x, float least)
{
    const int32_t bits = (int32_t)oro_bitsf(x), limit = (int32_t)oro_bitsf(least);
    return oro_from_bitsf((uint32_t)(bits > limit ? bits : limit));
}

ORO_INLINE float at_most(float x, float most)
{
    const int32_t bits = (int32_t)oro_bitsf(x), limit = (int32_t)oro_bitsf(most);
    return oro_from_bitsf((uint32_t)(bits < limit ? bits : limit));
}

ORO_INLINE float held_to(float x, float least, float most)
{
    return at_most(at_least(x, least), most);
}

ORO_INLINE float unit_clamp(float x)
{
    return held_to(x, 0, 1);
}

/* For a negative `least`. Without a sign, the bits of what lies below it are the greatest. */
ORO_INLINE float held_around_zero(float x, float least, float most)
{
    const uint32_t bits = oro_bitsf(at_most(x, most)), limit = oro_bitsf(least);
    return oro_from_bitsf(bits < limit ? bits : limit);
}

/* oro_smoothstepf without its division, where `from` and `to` are constants. They must differ. */
ORO_INLINE float ramp(float from, float to, float x)
{
    const float t = unit_clamp((x - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

#endif

/* Comparing, blending and rounding, and the bits of numbers. Include <orograph/math.h>. */
#ifndef OROGRAPH_SCALAR_H
#define OROGRAPH_SCALAR_H

#include <orograph/hash.h>

#include <math.h>
#include <string.h>

#define ORO_PI 3.14159265358979323846
#define ORO_SQRT2 1.41421356237309504880
#define ORO_LN2 0.69314718055994530942

/* ---- Comparing and blending ---- */

/* The lesser of two numbers; `a` if either is NaN. */
ORO_INLINE double oro_min(double a, double b)
{
    return b < a ? b : a;
}

ORO_INLINE float oro_minf(float a, float b)
{
    return b < a ? b : a;
}

/* The greater of two numbers; `a` if either is NaN. */
ORO_INLINE double oro_max(double a, double b)
{
    return b > a ? b : a;
}

ORO_INLINE float oro_maxf(float a, float b)
{
    return b > a ? b : a;
}

/* The nearest number to x in low..high. NaN stays NaN. */
ORO_INLINE double oro_clamp(double x, double low, double high)
{
    return oro_min(oro_max(x, low), high);
}

ORO_INLINE float oro_clampf(float x, float low, float high)
{
    return oro_minf(oro_maxf(x, low), high);
}

/* From a at t = 0 to b at t = 1. Exact at both ends, and where a equals b. */
ORO_INLINE double oro_mix(double a, double b, double t)
{
    return t == 1 ? b : a + (b - a) * t;
}

ORO_INLINE float oro_mixf(float a, float b, float t)
{
    return t == 1 ? b : a + (b - a) * t;
}

/* 0 at x = from and 1 at x = to, with a smooth cubic between and no change beyond. `from` may be
 * the greater. If the two are equal it is a step, which reaches 1 at x = to. */
ORO_INLINE double oro_smoothstep(double from, double to, double x)
{
    const double t = x == to ? 1 : oro_clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

ORO_INLINE float oro_smoothstepf(float from, float to, float x)
{
    const float t = x == to ? 1 : oro_clampf((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* ---- Rounding ---- */

#if defined(__SSE4_1__) || defined(__aarch64__) || defined(__wasm__)

/* The nearest whole number; a tie goes to the even one. */
ORO_INLINE double oro_round(double x)
{
    return rint(x);
}

ORO_INLINE float oro_roundf(float x)
{
    return rintf(x);
}

/* The greatest whole number that is not above x. */
ORO_INLINE double oro_floor(double x)
{
    return floor(x);
}

ORO_INLINE float oro_floorf(float x)
{
    return floorf(x);
}

#else

/* The same where no instruction rounds: adding 2^52 (or 2^23) drops the fraction. */
ORO_INLINE double oro_round(double x)
{
    const double whole = fabs(x) < 4503599627370496.0 ? 4503599627370496.0 : 0;
    return copysign((fabs(x) + whole) - whole, x);
}

ORO_INLINE float oro_roundf(float x)
{
    const float whole = fabsf(x) < 8388608.0f ? 8388608.0f : 0;
    return copysignf((fabsf(x) + whole) - whole, x);
}

ORO_INLINE double oro_floor(double x)
{
    const double nearest = oro_round(x);
    return nearest - (nearest > x ? 1.0 : 0.0);
}

ORO_INLINE float oro_floorf(float x)
{
    const float nearest = oro_roundf(x);
    return nearest - (nearest > x ? 1.0f : 0.0f);
}

#endif

/* ---- Building blocks ---- */

/* The bits of a number, and the number with given bits. */
ORO_INLINE uint64_t oro_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

ORO_INLINE uint32_t oro_bitsf(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

ORO_INLINE double oro_from_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

ORO_INLINE float oro_from_bitsf(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* A whole number modulo 2^32, such as a lattice cell's, to hash. Unlike a cast it is defined for
 * every number, though it is arbitrary beyond 2^51. */
ORO_INLINE uint32_t oro_low_bits(double whole)
{
    return (uint32_t)oro_bits(whole + 6755399441055744.0);
}

/* terms[0] + terms[1] x + terms[2] x^2 + ..., for a constant count of 1 to 16. */
ORO_INLINE double oro_polynomial(double x, const double *terms, int32_t count)
{
    double sum = terms[count - 1];
#pragma GCC unroll 16
    for (int32_t i = count - 2; i >= 0; i--)
        sum = sum * x + terms[i];
    return sum;
}

#endif

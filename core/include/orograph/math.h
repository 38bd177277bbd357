/* Arithmetic that gives the same bits on every machine, in place of libm's, which does not.
 *
 * Everything here is pure, inline and free of branches and tables, so that a loop that calls it
 * vectorizes. It needs the flags of orograph.pc: no fused multiply-add and no fast-math. A name
 * that ends in f works in float. Results are within 4 units in the last place unless a comment
 * says otherwise, and NaN gives NaN. sqrt, fabs and copysign are exact: take them from <math.h>. */
#ifndef OROGRAPH_MATH_H
#define OROGRAPH_MATH_H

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

#if defined(__SSE4_1__) || defined(__aarch64__)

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

#else /* The same results where no instruction rounds: adding 2^52 (or 2^23) drops the fraction.   \
       */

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

/* ---- Sine, cosine and tangent ---- */

/* The sine of (quarters / 4 turns + radians), for whole quarters and radians within about pi / 4.
 */
ORO_INLINE double oro_sin_near(double quarters, double radians)
{
    const double odd[] = {-1 / 6.0,        1 / 120.0,        -1 / 5040.0,         1 / 362880.0,
                          -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0};
    const double even[] = {1,
                           -1 / 2.0,
                           1 / 24.0,
                           -1 / 720.0,
                           1 / 40320.0,
                           -1 / 3628800.0,
                           1 / 479001600.0,
                           -1 / 87178291200.0,
                           1 / 20922789888000.0};
    const double square = radians * radians;
    const double sine = radians + radians * square * oro_polynomial(square, odd, 7);
    const double cosine = oro_polynomial(square, even, 9);
    const double quadrant = quarters - 4 * oro_round(quarters * 0.25); /* -2 to 2 */
    const double value = fabs(quadrant) == 1 ? cosine : sine;
    return fabs(quadrant - 0.5) < 1 ? value : 0 - value;
}

ORO_INLINE float oro_sin_nearf(float quarters, float radians)
{
    const float s = radians * radians;
    const float sine =
        radians +
        radians * s * (-1 / 6.0f + s * (1 / 120.0f + s * (-1 / 5040.0f + s * (1 / 362880.0f))));
    const float cosine = 1 + s * (-0.5f + s * (1 / 24.0f + s * (-1 / 720.0f + s * (1 / 40320.0f))));
    const float quadrant = quarters - 4 * oro_roundf(quarters * 0.25f);
    const float value = fabsf(quadrant) == 1 ? cosine : sine;
    return fabsf(quadrant - 0.5f) < 1 ? value : 0 - value;
}

/* The sine of an angle in turns that is first advanced by whole quarter turns. */
ORO_INLINE double oro_wave_turns(double turns, double advance)
{
    const double part = 4 * (turns - oro_round(turns)), quarters = oro_round(part);
    return oro_sin_near(quarters + advance, (part - quarters) * (ORO_PI / 2));
}

ORO_INLINE float oro_wave_turnsf(float turns, float advance)
{
    const float part = 4 * (turns - oro_roundf(turns)), quarters = oro_roundf(part);
    return oro_sin_nearf(quarters + advance, (part - quarters) * (float)(ORO_PI / 2));
}

/* The same in radians. pi / 2 is taken off in three pieces, whose products are exact. */
ORO_INLINE double oro_wave(double x, double advance)
{
    const double n = oro_round(x * (2 / ORO_PI));
    const double rest =
        x - n * 1.570796325802803 - n * 9.920935791635221e-10 - n * 5.170182981794105e-19;
    return oro_sin_near(n + advance, oro_clamp(rest, -1, 1));
}

ORO_INLINE float oro_wavef(float x, float advance)
{
    const float n = oro_roundf(x * (float)(2 / ORO_PI));
    const float rest = x - n * 1.5703125f - n * 4.837512969970703e-4f - n * 7.549789954891882e-8f;
    return oro_sin_nearf(n + advance, oro_clampf(rest, -1, 1));
}

/* Of an angle in turns (degrees / 360): accurate at any size, and exact at quarter turns. */
ORO_INLINE double oro_sin_turns(double turns)
{
    return oro_wave_turns(turns, 0);
}

ORO_INLINE double oro_cos_turns(double turns)
{
    return oro_wave_turns(turns, 1);
}

ORO_INLINE float oro_sin_turnsf(float turns)
{
    return oro_wave_turnsf(turns, 0);
}

ORO_INLINE float oro_cos_turnsf(float turns)
{
    return oro_wave_turnsf(turns, 1);
}

/* Of an angle in radians. Beyond 10^7 (in float, 10^4) the error grows to about the last place
 * of the angle, but a sine or cosine stays in -1..1. */
ORO_INLINE double oro_sin(double radians)
{
    return oro_wave(radians, 0);
}

ORO_INLINE double oro_cos(double radians)
{
    return oro_wave(radians, 1);
}

ORO_INLINE double oro_tan(double radians)
{
    return oro_sin(radians) / oro_cos(radians);
}

ORO_INLINE float oro_sinf(float radians)
{
    return oro_wavef(radians, 0);
}

ORO_INLINE float oro_cosf(float radians)
{
    return oro_wavef(radians, 1);
}

ORO_INLINE float oro_tanf(float radians)
{
    return oro_sinf(radians) / oro_cosf(radians);
}

/* The angle of (x, y) from the x axis, in -pi..pi radians: 0 for (0, 0). x = -0 counts as 0. */
ORO_INLINE double oro_atan2(double y, double x)
{
    /* Fitted at Chebyshev nodes, for t up to tan(pi / 8). */
    const double odd[] = {-0.3333333333333333,  0.19999999999995519,  -0.14285714284666184,
                          0.11111111015227572,  -0.09090904576954117, 0.07692183163650894,
                          -0.06664511064599363, 0.05858145587628117,  -0.050854323376986005,
                          0.03923115561985749,  -0.019176271517506793};
    const double run = fabs(x), rise = fabs(y);
    const double less = oro_min(rise, run), more = oro_max(run, rise);
    const double ratio = less == more ? (more > 0 ? 1.0 : 0.0) : less / more;
    const double t = ratio > ORO_SQRT2 - 1 ? (ratio - 1) / (ratio + 1) : ratio;
    double angle = t + t * (t * t) * oro_polynomial(t * t, odd, 11);
    angle += ratio > ORO_SQRT2 - 1 ? ORO_PI / 4 : 0;
    angle = rise > run ? ORO_PI / 2 - angle : angle;
    return copysign(x < 0 ? ORO_PI - angle : angle, y);
}

ORO_INLINE float oro_atan2f(float y, float x)
{
    const float pi = (float)ORO_PI, run = fabsf(x), rise = fabsf(y);
    const float less = oro_minf(rise, run), more = oro_maxf(run, rise);
    const float ratio = less == more ? (more > 0 ? 1.0f : 0.0f) : less / more;
    const float t = ratio > 0.41421356f ? (ratio - 1) / (ratio + 1) : ratio, s = t * t;
    float angle =
        t + t * s * (-0.33333287f + s * (0.19991237f + s * (-0.14024124f + s * 0.08520403f)));
    angle += ratio > 0.41421356f ? pi / 4 : 0;
    angle = rise > run ? pi / 2 - angle : angle;
    return copysignf(x < 0 ? pi - angle : angle, y);
}

ORO_INLINE double oro_atan(double x)
{
    return oro_atan2(x, 1);
}

ORO_INLINE float oro_atanf(float x)
{
    return oro_atan2f(x, 1);
}

/* NaN outside -1..1. */
ORO_INLINE double oro_asin(double x)
{
    return oro_atan2(x, sqrt((1 - x) * (1 + x)));
}

ORO_INLINE double oro_acos(double x)
{
    return oro_atan2(sqrt((1 - x) * (1 + x)), x);
}

ORO_INLINE float oro_asinf(float x)
{
    return oro_atan2f(x, sqrtf((1 - x) * (1 + x)));
}

ORO_INLINE float oro_acosf(float x)
{
    return oro_atan2f(sqrtf((1 - x) * (1 + x)), x);
}

/* ---- Powers and logarithms ---- */

/* 2^n e^x, for a whole n within twice the range of exponents and x within ln 2 / 2. */
ORO_INLINE double oro_exp_near(double n, double x)
{
    const double terms[] = {1,
                            1,
                            1 / 2.0,
                            1 / 6.0,
                            1 / 24.0,
                            1 / 120.0,
                            1 / 720.0,
                            1 / 5040.0,
                            1 / 40320.0,
                            1 / 362880.0,
                            1 / 3628800.0,
                            1 / 39916800.0,
                            1 / 479001600.0,
                            1 / 6227020800.0};
    /* In two factors, so that overflow and underflow happen by themselves. */
    const double bias = 4503599627370496.0 + 1023, half = n * 0.5 + bias,
                 rest = n - (half - bias) + bias;
    return oro_polynomial(x, terms, 14) * oro_from_bits(oro_bits(half) << 52) *
           oro_from_bits(oro_bits(rest) << 52);
}

ORO_INLINE float oro_exp_nearf(float n, float x)
{
    const float tail = 1 / 24.0f + x * (1 / 120.0f + x * (1 / 720.0f + x * (1 / 5040.0f)));
    const float power = 1 + x * (1 + x * (0.5f + x * (1 / 6.0f + x * tail)));
    const float bias = 8388608.0f + 127, half = n * 0.5f + bias, rest = n - (half - bias) + bias;
    return power * oro_from_bitsf(oro_bitsf(half) << 23) * oro_from_bitsf(oro_bitsf(rest) << 23);
}

/* e^x: 0 or infinity where it is out of range. */
ORO_INLINE double oro_exp(double x)
{
    const double held = oro_clamp(x, -750, 750), n = oro_round(held * (1 / ORO_LN2));
    return oro_exp_near(n, held - n * 0.6931471803691238 - n * 1.9082149292705877e-10);
}

ORO_INLINE float oro_expf(float x)
{
    const float held = oro_clampf(x, -110, 110), n = oro_roundf(held * (float)(1 / ORO_LN2));
    return oro_exp_nearf(n, held - n * 0.693115234375f - n * 3.1946184945309415e-5f);
}

/* 2^x, exact for a whole x. */
ORO_INLINE double oro_exp2(double x)
{
    const double held = oro_clamp(x, -1100, 1100), n = oro_round(held);
    return oro_exp_near(n, (held - n) * ORO_LN2);
}

ORO_INLINE float oro_exp2f(float x)
{
    const float held = oro_clampf(x, -160, 160), n = oro_roundf(held);
    return oro_exp_nearf(n, (held - n) * (float)ORO_LN2);
}

/* The logarithm to the base in which 2 has the logarithm `of_two`, and e has `of_e`. */
ORO_INLINE double oro_log_scaled(double x, double of_two, double of_e)
{
    const double odd[] = {2,        2 / 3.0,  2 / 5.0,  2 / 7.0,  2 / 9.0,
                          2 / 11.0, 2 / 13.0, 2 / 15.0, 2 / 17.0, 2 / 19.0};
    /* x = m 2^n with m from the root of 1/2 to that of 2. Subnormal numbers are scaled up first. */
    const uint64_t bits = oro_bits(x * (x < 1e-300 ? 18446744073709551616.0 : 1));
    const uint64_t exponent = (bits + (oro_bits(1) - oro_bits(ORO_SQRT2 / 2))) >> 52;
    const double m = oro_from_bits(bits + oro_bits(1) - (exponent << 52)),
                 whole = 4503599627370496.0;
    const double n =
        oro_from_bits(oro_bits(whole) | exponent) - (whole + (x < 1e-300 ? 1087 : 1023));
    const double t = (m - 1) / (m + 1);
    const double result = n * of_two + t * oro_polynomial(t * t, odd, 10) * of_e;
    return x > 0 ? (x < HUGE_VAL ? result : x) : (x == 0 ? -HUGE_VAL : (double)NAN);
}

ORO_INLINE float oro_log_scaledf(float x, float of_two, float of_e)
{
    const uint32_t bits = oro_bitsf(x * (x < 1e-30f ? 4294967296.0f : 1));
    const uint32_t exponent = (bits + (oro_bitsf(1) - oro_bitsf(0.70710678f))) >> 23;
    const float m = oro_from_bitsf(bits + oro_bitsf(1) - (exponent << 23));
    const float n = (float)(int32_t)exponent - (x < 1e-30f ? 159.0f : 127.0f);
    const float t = (m - 1) / (m + 1), s = t * t;
    const float series = 2 + s * (2 / 3.0f + s * (2 / 5.0f + s * (2 / 7.0f + s * (2 / 9.0f))));
    const float result = n * of_two + t * series * of_e;
    return x > 0 ? (x < HUGE_VALF ? result : x) : (x == 0 ? -HUGE_VALF : NAN);
}

/* The natural logarithm: minus infinity at 0, and NaN below. */
ORO_INLINE double oro_log(double x)
{
    return oro_log_scaled(x, ORO_LN2, 1);
}

ORO_INLINE float oro_logf(float x)
{
    return oro_log_scaledf(x, (float)ORO_LN2, 1);
}

/* The same to base 2, exact for a power of two. */
ORO_INLINE double oro_log2(double x)
{
    return oro_log_scaled(x, 1, 1 / ORO_LN2);
}

ORO_INLINE float oro_log2f(float x)
{
    return oro_log_scaledf(x, 1, (float)(1 / ORO_LN2));
}

/* x^y, exact for y = 0 and y = 1. A negative x gives NaN unless y is whole. The error grows by
 * about 2 units in the last place for each factor of 2 between the result and 1. */
ORO_INLINE double oro_pow(double x, double y)
{
    const double size = oro_exp2(y * oro_log2(fabs(x))), parity = fabs(y - 2 * oro_round(y * 0.5));
    const double sign = parity == 0 ? 1 : (parity == 1 ? -1 : (double)NAN);
    const double power = size * (x < 0 ? sign : 1);
    return y == 0 ? 1 : (y == 1 ? x : power);
}

ORO_INLINE float oro_powf(float x, float y)
{
    const float size = oro_exp2f(y * oro_log2f(fabsf(x))),
                parity = fabsf(y - 2 * oro_roundf(y * 0.5f));
    const float sign = parity == 0 ? 1 : (parity == 1 ? -1 : NAN);
    const float power = size * (x < 0 ? sign : 1);
    return y == 0 ? 1 : (y == 1 ? x : power);
}

/* x^n by repeated squaring, so that 10^3 is exactly 1000. This one loops, and does not vectorize.
 */
ORO_INLINE double oro_powi(double x, int32_t n)
{
    double power = 1;
    for (int32_t left = n; left != 0; left /= 2) {
        power *= left % 2 != 0 ? x : 1;
        x *= x;
    }
    return n < 0 ? 1 / power : power;
}

#endif

/* Powers and logarithms. Include <orograph/math.h>. */
#ifndef OROGRAPH_POWER_H
#define OROGRAPH_POWER_H

#include <orograph/scalar.h>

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

/* x^n by repeated squaring, so that 10^3 is exactly 1000. It loops, so it does not vectorize. */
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

/* Sine, cosine, tangent and their inverses. Include <orograph/math.h>. */
#ifndef OROGRAPH_TRIG_H
#define OROGRAPH_TRIG_H

#include <orograph/scalar.h>

/* The sine of (quarters / 4 turns + radians), for whole quarters and radians within pi / 4. */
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

#endif

/* Interpolation between evenly spaced samples. */
#ifndef OROGRAPH_KIT_SPLINE_H
#define OROGRAPH_KIT_SPLINE_H

#include <orograph/math.h>

/* The value `t` of the way from b to c. Written in differences, so that flat ground stays exactly
 * flat. */
ORO_INLINE float catmull_rom(float a, float b, float c, float d, float t)
{
    const float before = a - b, next = c - b, after = d - b;
    const float square = 2 * before + 4 * next - after, cube = after - before - 3 * next;
    return b + 0.5f * t * (next - before + t * (square + t * cube));
}

/* Catmull-Rom's slope between two rises, limited as by Fritsch and Carlson, "Monotone piecewise
 * cubic interpolation" (1980). */
ORO_INLINE float monotone_slope(float before, float after)
{
    const float least = 3 * oro_minf(oro_maxf(before, after), 0);
    const float most = 3 * oro_maxf(oro_minf(before, after), 0);
    return oro_clampf(0.5f * (before + after), least, most);
}

/* As catmull_rom, but never outside b..c: the sea stays level up to the foot of a cliff. */
ORO_INLINE float monotone_cubic(float a, float b, float c, float d, float t)
{
    const float rise = c - b, start = monotone_slope(b - a, rise),
                end = monotone_slope(rise, d - c);
    const float value =
        b + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)));
    return oro_clampf(value, oro_minf(b, c), oro_maxf(b, c));
}

#endif

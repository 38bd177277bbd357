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

#endif

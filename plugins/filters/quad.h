/* Four neighbors in one vector, and splines along them. */
#ifndef FILTERS_QUAD_H
#define FILTERS_QUAD_H

#include <orograph/math.h>

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

/* How much each of four samples counts, at `t` of the way from the second to the third. */
ORO_INLINE quad catmull_rom_weights(float t)
{
    const quad cubic = {-0.5F, 1.5F, -1.5F, 0.5F}, square = {1, -2.5F, 2, -0.5F};
    const quad linear = {-0.5F, 0, 0.5F, 0}, constant = {0, 1, 0, 0};
    return ((cubic * t + square) * t + linear) * t + constant;
}

/* The same for a B-spline, which only passes near its samples but has no jumps in curvature. */
ORO_INLINE quad b_spline_weights(float t)
{
    const quad cubic = {-1, 3, -3, 1}, square = {3, -6, 3, 0};
    const quad linear = {-3, 0, 3, 0}, constant = {1, 4, 1, 0};
    return (((cubic * t + square) * t + linear) * t + constant) * (1 / 6.0F);
}

ORO_INLINE quad quad_at(const float *first)
{
    quad values;
    memcpy(&values, first, sizeof values);
    return values;
}

ORO_INLINE float quad_sum(quad terms)
{
    return (terms[0] + terms[2]) + (terms[1] + terms[3]);
}

#endif

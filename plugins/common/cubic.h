/* Cubic splines along four neighbors, which fit in one vector. */
#ifndef COMMON_CUBIC_H
#define COMMON_CUBIC_H

#include <orograph/math.h>
#include <string.h>

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

/* How much each of four samples counts, at `t` of the way from the second to the third. */
ORO_INLINE quad catmull_rom_weights(float t)
{
    const quad cubic = {-0.5F, 1.5F, -1.5F, 0.5F}, square = {1, -2.5F, 2, -0.5F};
    const quad linear = {-0.5F, 0, 0.5F, 0}, constant = {0, 1, 0, 0};
    return ((cubic * t + square) * t + linear) * t + constant;
}

/* The same for a B-spline. It only passes near its samples, but never overshoots, and has no jumps
 * in curvature for a hillshade to show. As a struct, it lets a loop over samples be vectorized. */
typedef struct {
    float a, b, c, d;
} spline_weights;

ORO_INLINE spline_weights b_spline_at(float t)
{
    const float u = 1 - t, sixth = 1 / 6.0f;
    return (spline_weights){u * u * u * sixth, 4 * sixth + t * t * (0.5f * t - 1),
                            4 * sixth + u * u * (0.5f * u - 1), t * t * t * sixth};
}

ORO_INLINE float spline_sum(spline_weights w, float a, float b, float c, float d)
{
    return (w.a * a + w.b * b) + (w.c * c + w.d * d);
}

ORO_INLINE quad b_spline_weights(float t)
{
    const spline_weights w = b_spline_at(t);
    return (quad){w.a, w.b, w.c, w.d};
}

/* Six times the B-spline's weight at any distance, for filters that are wider than four samples. */
ORO_INLINE float b_spline(float distance)
{
    const float outer = oro_maxf(2 - fabsf(distance), 0), inner = oro_maxf(1 - fabsf(distance), 0);
    return outer * outer * outer - 4 * inner * inner * inner;
}

ORO_INLINE quad quad_at(const void *first)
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

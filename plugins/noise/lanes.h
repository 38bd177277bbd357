/* Loops the size of a vector register. */
#ifndef NOISE_LANES_H
#define NOISE_LANES_H

#include <orograph/math.h>

/* Floats in a vector register. */
#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

/* A loop of a constant length whose turns are independent. Left alone, gcc unrolls it first,
 * and then often fails to vectorize it. */
#ifdef __clang__
#define FOR_LANES(i, count) for (int32_t i = 0; (i) < (count); (i)++)
#else
#define FOR_LANES(i, count)                                                                        \
    _Pragma("GCC ivdep") _Pragma("GCC unroll 2") for (int32_t i = 0; (i) < (count); (i)++)
#endif

/* picked[i] = from[indices[i]], for a vector of indices below LANES. */
ORO_INLINE void pick_lanes(float *picked, const float *from, const uint32_t *indices)
{
#if defined(__AVX2__) && !defined(__clang__)
    float __attribute__((vector_size(4 * LANES))) values;
    uint32_t __attribute__((vector_size(4 * LANES))) order;
    memcpy(&values, from, sizeof values);
    memcpy(&order, indices, sizeof order);
    values = __builtin_shuffle(values, order);
    memcpy(picked, &values, sizeof values);
#else
    for (int32_t i = 0; i < LANES; i++)
        picked[i] = from[indices[i]];
#endif
}

#endif

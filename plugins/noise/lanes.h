/* Loops the size of a vector register. */
#ifndef NOISE_LANES_H
#define NOISE_LANES_H

#include <stdint.h>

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

#endif

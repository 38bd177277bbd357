/* Loops the size of a vector register. */
#ifndef COMMON_LANES_H
#define COMMON_LANES_H

#include <orograph/math.h>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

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

/* Before a loop around one of those. clang would vectorize it instead, and gather every value. */
#ifdef __clang__
#define AROUND_LANES _Pragma("clang loop vectorize(disable)")
#else
#define AROUND_LANES _Pragma("GCC unroll 2")
#endif

/* picked[i] = from[indices[i]], for a vector of indices below LANES. */
ORO_INLINE void pick_lanes(float *picked, const float *from, const uint32_t *indices)
{
#if defined(__AVX512F__)
    _mm512_storeu_ps(picked,
                     _mm512_permutexvar_ps(_mm512_loadu_si512(indices), _mm512_loadu_ps(from)));
#elif defined(__AVX2__)
    _mm256_storeu_ps(picked,
                     _mm256_permutevar8x32_ps(_mm256_loadu_ps(from),
                                              _mm256_loadu_si256((const __m256i *)indices)));
#elif defined(__wasm_simd128__)
    const v128_t bytes = wasm_i32x4_mul(wasm_v128_load(indices), wasm_i32x4_splat(0x04040404));
    wasm_v128_store(picked, wasm_i8x16_swizzle(wasm_v128_load(from),
                                               wasm_v128_or(bytes, wasm_i32x4_splat(0x03020100))));
#else
    for (int32_t i = 0; i < LANES; i++)
        picked[i] = from[indices[i]];
#endif
}

/* The same for indices below 4. That needs no move between a vector's halves, which is slow on
 * AMD's processors. */
ORO_INLINE void pick_among_four(float *picked, const float *from, const uint32_t *indices)
{
#if defined(__AVX512F__)
    _mm512_storeu_ps(picked, _mm512_permutevar_ps(_mm512_broadcast_f32x4(_mm_loadu_ps(from)),
                                                  _mm512_loadu_si512(indices)));
#elif defined(__AVX2__)
    _mm256_storeu_ps(picked, _mm256_permutevar_ps(_mm256_broadcast_ps((const void *)from),
                                                  _mm256_loadu_si256((const __m256i *)indices)));
#else
    pick_lanes(picked, from, indices);
#endif
}

#endif

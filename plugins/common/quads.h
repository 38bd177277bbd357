/* Moves between records of four floats, wherever they lie, and a vector for each of their members.
 * A record is one load, so this is several times as fast as the processor's own gathers. */
#ifndef COMMON_QUADS_H
#define COMMON_QUADS_H

#include "common/cubic.h"
#include "common/lanes.h"

/* The members of LANES records. */
typedef struct {
    _Alignas(sizeof(float[LANES])) float of[4][LANES];
} members;

typedef float lanes __attribute__((vector_size(sizeof(float[LANES])), may_alias));

/* Within each quad of the vectors, the first two lanes of both in turn, and the last two. */
typedef struct {
    lanes low, high;
} zipped;

ORO_INLINE zipped zip_quads(lanes a, lanes b)
{
#if defined(__AVX512F__)
    return (zipped){_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b)};
#elif defined(__AVX2__)
    return (zipped){_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)};
#else
    return (zipped){{a[0], b[0], a[1], b[1]}, {a[2], b[2], a[3], b[3]}};
#endif
}

ORO_INLINE members transpose_quads(lanes a, lanes b, lanes c, lanes d)
{
    const zipped ac = zip_quads(a, c), bd = zip_quads(b, d);
    const zipped first = zip_quads(ac.low, bd.low), last = zip_quads(ac.high, bd.high);
    members m;
    memcpy(m.of[0], &first.low, sizeof(lanes));
    memcpy(m.of[1], &first.high, sizeof(lanes));
    memcpy(m.of[2], &last.low, sizeof(lanes));
    memcpy(m.of[3], &last.high, sizeof(lanes));
    return m;
}

ORO_INLINE lanes every_fourth_quad(const char *from, int64_t size, const int32_t *at)
{
#if defined(__AVX512F__)
    __m512 all = _mm512_broadcast_f32x4(quad_at(from + size * at[0]));
    all = _mm512_mask_broadcast_f32x4(all, 0x00f0, quad_at(from + size * at[4]));
    all = _mm512_mask_broadcast_f32x4(all, 0x0f00, quad_at(from + size * at[8]));
    return _mm512_mask_broadcast_f32x4(all, 0xf000, quad_at(from + size * at[12]));
#elif defined(__AVX2__)
    return _mm256_set_m128(quad_at(from + size * at[4]), quad_at(from + size * at[0]));
#else
    return quad_at(from + size * at[0]);
#endif
}

/* The four floats that start at each from[at[i]], in an array whose items have `size` bytes. */
ORO_INLINE members gather_quads(const void *from, int64_t size, const int32_t *at)
{
    return transpose_quads(every_fourth_quad(from, size, at), every_fourth_quad(from, size, at + 1),
                           every_fourth_quad(from, size, at + 2),
                           every_fourth_quad(from, size, at + 3));
}

/* Record i is then the quad at of[i % 4][i / 4 * 4]. */
ORO_INLINE members records_of(const members *m)
{
    lanes all[4];
    memcpy(all, m->of, sizeof all);
    return transpose_quads(all[0], all[1], all[2], all[3]);
}

ORO_INLINE void store_quads(quad *into, const members *m)
{
    const members records = records_of(m);
#pragma GCC unroll 16
    for (int32_t i = 0; i < LANES; i++)
        into[i] = quad_at(&records.of[i % 4][i / 4 * 4]);
}

/* Adds each record to onto[at[i]], in the order of i. */
ORO_INLINE void add_quads(quad *onto, const int32_t *at, const members *m)
{
    const members records = records_of(m);
#pragma GCC unroll 16
    for (int32_t i = 0; i < LANES; i++)
        onto[at[i]] += quad_at(&records.of[i % 4][i / 4 * 4]);
}

#endif

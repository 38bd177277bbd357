/* Randomness without state: hash oro_node.seed with a position or an index, and the result cannot
 * depend on the order of the work. Include <orograph/math.h>. All of it is pure. */
#ifndef OROGRAPH_HASH_H
#define OROGRAPH_HASH_H

#include <stdint.h>

/* A loop vectorizes only if all that it calls is inlined, however large. */
#ifdef __GNUC__
#define ORO_INLINE static inline __attribute__((always_inline))
#else
#define ORO_INLINE static inline
#endif

/* A permutation in which every bit depends on every other: SplitMix64's last step. */
ORO_INLINE uint64_t oro_scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

/* The same in 32 bits: MurmurHash3's last step. */
ORO_INLINE uint32_t oro_scramble32(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

/* 64 random bits for an index. They may seed further hashes. Neighboring seeds are unrelated. */
ORO_INLINE uint64_t oro_hash(uint64_t seed, int64_t index)
{
    const uint64_t golden = 0x9e3779b97f4a7c15u;
    return oro_scramble(oro_scramble(seed + golden) + (uint64_t)index * golden);
}

/* 64 random bits for a point of a lattice. */
ORO_INLINE uint64_t oro_hash2(uint64_t seed, int64_t x, int64_t y)
{
    return oro_hash(oro_hash(seed, y), x);
}

/* 32 random bits for a point of a lattice, for inner loops: few CPUs multiply 64-bit vectors well.
 * Take the seed from oro_hash. Along a row half of the work is constant. */
ORO_INLINE uint32_t oro_hash32(uint32_t seed, uint32_t x, uint32_t y)
{
    return oro_scramble32(oro_scramble32(seed + y * 0x9e3779b9u) ^ (x * 0x2c1b3c6du + seed));
}

/* A hash as a uniform number from 0 up to, but never reaching, 1. It uses the high bits. */
ORO_INLINE double oro_unit(uint64_t hash)
{
    return (double)(int64_t)(hash >> 11) * (1 / 9007199254740992.0);
}

/* The same for a 32-bit hash. */
ORO_INLINE float oro_unitf(uint32_t hash)
{
    return (float)(int32_t)(hash >> 8) * (1 / 16777216.0f);
}

#endif

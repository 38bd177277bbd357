/* Integers and floats in a file's byte order, at any alignment. */
#ifndef COMMON_BYTES_H
#define COMMON_BYTES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { CPU_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

static inline uint16_t swapped16(uint16_t value)
{
    return (uint16_t)(value << 8 | value >> 8);
}

static inline uint16_t get16(const uint8_t *from, bool big_endian)
{
    uint16_t value;
    memcpy(&value, from, sizeof value);
    return big_endian == CPU_IS_BIG_ENDIAN ? value : swapped16(value);
}

static inline uint32_t get32(const uint8_t *from, bool big_endian)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return big_endian == CPU_IS_BIG_ENDIAN ? value : __builtin_bswap32(value);
}

static inline float get_float(const uint8_t *from, bool big_endian)
{
    const uint32_t bits = get32(from, big_endian);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Floats in the wrong byte order are mostly far smaller or larger than any height. */
static inline int64_t count_absurd(const float *values, int64_t count)
{
    int64_t absurd = 0;
    for (int64_t i = 0; i < count; i++)
        absurd += (values[i] != 0 && fabsf(values[i]) < 1e-12f) || fabsf(values[i]) > 1e9f;
    return absurd;
}

static inline void put_little16(uint8_t *into, uint16_t value)
{
    value = CPU_IS_BIG_ENDIAN ? swapped16(value) : value;
    memcpy(into, &value, sizeof value);
}

static inline void put_little32(uint8_t *into, uint32_t value)
{
    value = CPU_IS_BIG_ENDIAN ? __builtin_bswap32(value) : value;
    memcpy(into, &value, sizeof value);
}

static inline void put_big16(uint8_t *into, uint16_t value)
{
    put_little16(into, swapped16(value));
}

static inline void put_big32(uint8_t *into, uint32_t value)
{
    put_little32(into, __builtin_bswap32(value));
}

static inline void put_little_float(uint8_t *into, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_little32(into, bits);
}

#endif

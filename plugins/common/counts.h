/* Sizes of pieces. */
#ifndef COMMON_COUNTS_H
#define COMMON_COUNTS_H

#include <stdint.h>

/* How many parts of `size` it takes to cover `total`. */
static inline int64_t parts_of(int64_t total, int64_t size)
{
    return (total + size - 1) / size;
}

static inline int32_t capped(int64_t value, int32_t limit)
{
    return value < limit ? (int32_t)value : limit;
}

#endif

/* Structs that start with their size, and so may be older or newer than this code. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <stdint.h>
#include <string.h>

/* Copies one, with zeros for what an older one lacks. NULL gives only zeros. */
static inline void copy_sized(void *into, size_t size, const void *from)
{
    const uint32_t its_size = from ? *(const uint32_t *)from : 0;
    memset(into, 0, size);
    if (its_size)
        memcpy(into, from, its_size < size ? its_size : size);
}

#endif

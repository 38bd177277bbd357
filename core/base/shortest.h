/* The fewest decimal digits that read back as a number, from Dragonbox. That is a header in C++,
 * and needs none of that language's runtime. */
#ifndef BASE_SHORTEST_H
#define BASE_SHORTEST_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* digits x 10^exponent, where the digits do not end in 0. */
typedef struct {
    uint64_t digits;
    int32_t exponent;
} shortest;

/* Of the size of a finite number other than 0. */
shortest shortest_of_double(double value);
shortest shortest_of_float(float value);

#ifdef __cplusplus
}
#endif

#endif

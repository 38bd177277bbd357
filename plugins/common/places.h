/* Numbers places in the order in which they are first seen: a hash table keyed by exact x and y. */
#ifndef COMMON_PLACES_H
#define COMMON_PLACES_H

#include <orograph/kit/array.h>
#include <orograph/math.h>

typedef struct {
    double x, y;
} known_place;

typedef struct {
    ARRAY(known_place) places;
    int32_t *slots; /* one more than a place's number, or 0 */
    int64_t slot_count;
} place_table;

/* Random bits that follow from a place alone. Adding zero turns -0 into the 0 that it equals. */
static inline uint64_t place_hash(uint64_t seed, double x, double y)
{
    return oro_hash2(seed, (int64_t)oro_bits(x + 0.0), (int64_t)oro_bits(y + 0.0));
}

/* The "id" of a prop. It has 15 digits, which doubles and spreadsheets keep exactly. */
static inline double place_id(uint64_t seed, double x, double y)
{
    return 1e14 + (double)(place_hash(seed, x, y) % UINT64_C(900000000000000));
}

/* A table grows beyond `expected` places if it must. */
place_table place_table_create(oro_node *node, int64_t expected);

/* The number of a place, which is the next free one if the place is new. */
int32_t place_number(oro_node *node, place_table *table, double x, double y);

/* The number of a place, or -1. */
int32_t place_find(const place_table *table, double x, double y);

void place_table_release(oro_node *node, const place_table *table);

#endif

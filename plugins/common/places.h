/* Numbers places in the order in which they are first seen: a hash table keyed by exact x and y. */
#ifndef COMMON_PLACES_H
#define COMMON_PLACES_H

#include <orograph/kit/array.h>

typedef struct {
    double x, y;
} place;

typedef struct {
    ARRAY(place) places;
    int32_t *slots; /* one more than a place's number, or 0 */
    int64_t slot_count;
} place_table;

/* A table grows beyond `expected` places if it must. */
place_table place_table_create(oro_node *node, int64_t expected);

/* The number of a place, which is the next free one if the place is new. */
int32_t place_number(oro_node *node, place_table *table, double x, double y);

/* The number of a place, or -1. */
int32_t place_find(const place_table *table, double x, double y);

void place_table_release(oro_node *node, const place_table *table);

#endif

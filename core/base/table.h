/* A hash table from strings to pointers, in the arena. Zeroed, it is empty. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stddef.h>

typedef struct {
    const char *key; /* NULL in an empty slot */
    void *value;
} table_slot;

typedef struct {
    table_slot *slots;
    size_t count, room;
} table;

/* The value under a key, or NULL. */
void *table_get(const table *map, const char *key);

/* Stores a value unless the key has one, and returns that earlier one. The key is not copied. */
void *table_add(table *map, const char *key, void *value);

#endif

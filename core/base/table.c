#include "base/table.h"

#include "base/arena.h"

#include <string.h>
#include <xxhash.h>

static table_slot *slot_for(const table *map, const char *key)
{
    size_t at = (size_t)XXH3_64bits(key, strlen(key)) & (map->room - 1);
    while (map->slots[at].key && strcmp(map->slots[at].key, key) != 0)
        at = (at + 1) & (map->room - 1);
    return &map->slots[at];
}

static void grow(table *map)
{
    const table old = *map;
    map->room = old.room ? 2 * old.room : 8;
    map->slots = NEW_ARRAY(table_slot, map->room);
    for (size_t i = 0; i < old.room; i++)
        if (old.slots[i].key)
            *slot_for(map, old.slots[i].key) = old.slots[i];
}

void *table_get(const table *map, const char *key)
{
    return map->room ? slot_for(map, key)->value : NULL;
}

void *table_add(table *map, const char *key, void *value)
{
    if (2 * map->count >= map->room)
        grow(map);
    table_slot *slot = slot_for(map, key);
    if (slot->key)
        return slot->value;
    *slot = (table_slot){key, value};
    map->count++;
    return NULL;
}

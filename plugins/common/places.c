#include "places.h"

#include <orograph/math.h>

static int32_t *slot_of(const place_table *table, double x, double y)
{
    /* Adding zero turns -0 into the 0 that it equals. */
    uint64_t at = oro_scramble(oro_scramble(oro_bits(x + 0.0)) + oro_bits(y + 0.0));
    for (;; at++) {
        int32_t *slot = &table->slots[at & (uint64_t)(table->slot_count - 1)];
        if (!*slot ||
            (table->places.items[*slot - 1].x == x && table->places.items[*slot - 1].y == y))
            return slot;
    }
}

static void make_room(oro_node *node, place_table *table, int64_t count)
{
    ARRAY_RESERVE(node, &table->places, count);
    while (table->slot_count < 2 * count)
        table->slot_count *= 2;
    oro_release(node, table->slots);
    table->slots = oro_alloc(node, table->slot_count, sizeof *table->slots);
    for (int32_t i = 0; i < table->places.count; i++)
        *slot_of(table, table->places.items[i].x, table->places.items[i].y) = i + 1;
}

place_table place_table_create(oro_node *node, int64_t expected)
{
    place_table table = {.slot_count = 16};
    make_room(node, &table, expected);
    return table;
}

int32_t place_number(oro_node *node, place_table *table, double x, double y)
{
    if (2 * table->places.count >= table->slot_count)
        make_room(node, table, 2 * table->places.count);
    int32_t *slot = slot_of(table, x, y);
    if (!*slot) {
        ARRAY_PUSH(node, &table->places, (known_place){x, y});
        *slot = (int32_t)table->places.count;
    }
    return *slot - 1;
}

int32_t place_find(const place_table *table, double x, double y)
{
    return *slot_of(table, x, y) - 1;
}

void place_table_release(oro_node *node, const place_table *table)
{
    oro_release(node, table->places.items);
    oro_release(node, table->slots);
}

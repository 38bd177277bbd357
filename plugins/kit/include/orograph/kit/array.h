/* Arrays that grow, in memory from the host:
 *
 *     ARRAY(oro_point) found = {0};
 *     ARRAY_PUSH(node, &found, point);
 *     ... found.items[0] to found.items[found.count - 1] ...
 *     oro_release(node, found.items);
 *
 * Growing may move the items, and the macros evaluate `array` more than once. */
#ifndef OROGRAPH_KIT_ARRAY_H
#define OROGRAPH_KIT_ARRAY_H

#include <orograph/plugin.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        int64_t count, capacity;                                                                   \
    }

/* Makes room for `total` items in all. */
#define ARRAY_RESERVE(node, array, total)                                                          \
    ((array)->items =                                                                              \
         array_grow((node), (array)->items, &(array)->capacity, (total), sizeof *(array)->items))

/* Appends a value, which may be a compound literal. */
#define ARRAY_PUSH(node, array, ...)                                                               \
    (ARRAY_RESERVE(node, array, (array)->count + 1),                                               \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

static inline void *array_grow(oro_node *node, void *items, int64_t *capacity, int64_t total,
                               uint64_t size)
{
    if (items && total <= *capacity)
        return items;
    *capacity = total > 2 * *capacity ? total + 16 : 2 * *capacity;
    return oro_resize(node, items, *capacity, size);
}

#endif

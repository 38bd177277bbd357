/* Memory that lasts as long as the process: the graph, the plan and their names. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

/* Zeroed, and never NULL: the process dies if there is none left. Any thread may call it. */
void *arena_alloc(size_t count, size_t size);

/* Frees it all, for a process that loads one graph after another. */
void arena_reset(void);

#define NEW(type) ((type *)arena_alloc(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)arena_alloc((size_t)(count), sizeof(type)))

/* An array that grows in the arena. Zeroed, it is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, room;                                                                        \
    }

#define APPEND(list, ...)                                                                          \
    ((list).items =                                                                                \
         arena_make_room((list).items, (list).count + 1, &(list).room, sizeof *(list).items),      \
     (list).items[(list).count++] = (__VA_ARGS__))

/* Returns `items`, or a longer copy, with room for `count`. */
void *arena_make_room(void *items, size_t count, size_t *room, size_t size);

typedef LIST(const char *) string_list;

#endif

/* Memory that is freed all at once: a graph, a plan, and their names. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

typedef struct arena {
    pthread_mutex_t lock;
    struct arena_chunk *chunks;
    char *spare;
    size_t spare_size, bytes;
} arena;

#define EMPTY_ARENA                                                                                \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER                                                          \
    }

/* From the arena of the thread's frame. Zeroed, and never NULL: the call fails without memory. */
void *arena_alloc(size_t count, size_t size);

/* A copy of an array, or NULL of that. */
void *arena_copy(const void *items, int64_t count, size_t size);

/* Changes the frame's arena, and returns the one before. */
arena *use_arena(arena *next);

/* Frees all that it gave. */
void arena_empty(arena *all);

#define NEW(type) ((type *)arena_alloc(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)arena_alloc((size_t)(count), sizeof(type)))

/* An array that grows in the arena. Zeroed, it is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, room;                                                                        \
    }

/* Makes sure that the next APPEND cannot fail. */
#define RESERVE(list)                                                                              \
    ((list).items =                                                                                \
         arena_make_room((list).items, (list).count + 1, &(list).room, sizeof *(list).items))

#define APPEND(list, ...) (RESERVE(list), (list).items[(list).count++] = (__VA_ARGS__))

/* A list of pointers as an array that ends with NULL. */
#define TERMINATED(list) (RESERVE(list), (list).items)

/* Returns `items`, or a longer copy, with room for `count`. */
void *arena_make_room(void *items, size_t count, size_t *room, size_t size);

typedef LIST(const char *) string_list;

#endif

#include "base/arena.h"

#include "base/fault.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 32 << 10, ALIGNMENT = _Alignof(max_align_t) };

typedef struct arena_chunk {
    struct arena_chunk *next;
    max_align_t bytes[];
} chunk;

static char *add_chunk(arena *to, size_t size)
{
    chunk *added = calloc(1, sizeof(chunk) + size);
    if (!added) {
        pthread_mutex_unlock(&to->lock);
        die_for_memory();
    }
    added->next = to->chunks;
    to->chunks = added;
    to->bytes += size;
    return (char *)added->bytes;
}

void *arena_alloc(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        die_for_memory();
    const size_t needed = (count * size / ALIGNMENT + 1) * ALIGNMENT;
    arena *from = current_frame()->arena;
    pthread_mutex_lock(&from->lock);
    char *memory;
    if (needed > CHUNK_SIZE / 4) {
        memory = add_chunk(from, needed);
    } else {
        if (needed > from->spare_size) {
            from->spare = add_chunk(from, CHUNK_SIZE);
            from->spare_size = CHUNK_SIZE;
        }
        memory = from->spare;
        from->spare += needed;
        from->spare_size -= needed;
    }
    pthread_mutex_unlock(&from->lock);
    return memory;
}

void *arena_copy(const void *items, int64_t count, size_t size)
{
    return items ? memcpy(arena_alloc((size_t)count, size), items, (size_t)count * size) : NULL;
}

arena *use_arena(arena *next)
{
    arena *before = current_frame()->arena;
    current_frame()->arena = next;
    return before;
}

void arena_empty(arena *all)
{
    while (all->chunks) {
        chunk *next = all->chunks->next;
        free(all->chunks);
        all->chunks = next;
    }
    all->spare_size = all->bytes = 0;
}

void *arena_make_room(void *items, size_t count, size_t *room, size_t size)
{
    if (count <= *room)
        return items;
    void *longer = arena_alloc(2 * count, size);
    if (items)
        memcpy(longer, items, *room * size);
    *room = 2 * count;
    return longer;
}

#include "base/arena.h"

#include "base/fault.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 << 10, ALIGNMENT = _Alignof(max_align_t) };

typedef struct chunk {
    struct chunk *next;
    max_align_t bytes[];
} chunk;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static chunk *chunks;
static char *spare;
static size_t spare_size;

static char *add_chunk(size_t size)
{
    chunk *added = calloc(1, sizeof(chunk) + size);
    if (!added) {
        pthread_mutex_unlock(&lock);
        die(EXIT_FAILED, "out of memory");
    }
    added->next = chunks;
    chunks = added;
    return (char *)added->bytes;
}

void *arena_alloc(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        die(EXIT_FAILED, "out of memory");
    const size_t needed = (count * size / ALIGNMENT + 1) * ALIGNMENT;
    pthread_mutex_lock(&lock);
    char *memory;
    if (needed > CHUNK_SIZE / 4) {
        memory = add_chunk(needed);
    } else {
        if (needed > spare_size) {
            spare = add_chunk(CHUNK_SIZE);
            spare_size = CHUNK_SIZE;
        }
        memory = spare;
        spare += needed;
        spare_size -= needed;
    }
    pthread_mutex_unlock(&lock);
    return memory;
}

void arena_reset(void)
{
    while (chunks) {
        chunk *next = chunks->next;
        free(chunks);
        chunks = next;
    }
    spare_size = 0;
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

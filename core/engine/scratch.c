#include "engine/scratch.h"

#include "engine/activity.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GUARD = 0 };
#endif

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 1 << 20, LARGEST_IDLE_CHUNK = 32 << 20 };

typedef struct chunk {
    struct chunk *below, *above;
    uint64_t base, size; /* base is the mark of its first byte */
    _Alignas(ALIGNMENT) char bytes[];
} chunk;

static _Thread_local chunk *top;
static _Thread_local uint64_t used; /* of top */

static void free_above(chunk *last)
{
    while (last->above) {
        chunk *next = last->above->above;
        free(last->above);
        last->above = next;
    }
}

static chunk *new_chunk(uint64_t size)
{
    void *memory;
    if (size > memory_budget() || posix_memalign(&memory, ALIGNMENT, sizeof(chunk) + size) != 0)
        fail_for_memory((double)size);
    chunk *added = memory;
    *added = (chunk){.size = size};
    ASAN_POISON_MEMORY_REGION(added->bytes, size);
    return added;
}

static void climb(uint64_t needed)
{
    if (!top)
        top = new_chunk(SMALLEST_CHUNK);
    if (used + needed <= top->size)
        return;
    if (!top->above || top->above->size < needed) {
        free_above(top);
        top->above = new_chunk(needed > SMALLEST_CHUNK ? needed : SMALLEST_CHUNK);
        top->above->below = top;
    }
    /* The gap keeps the end of one chunk and the start of the next apart as marks. */
    top->above->base = top->base + top->size + 1;
    top = top->above;
    used = 0;
}

void *scratch_take(uint64_t bytes)
{
    const uint64_t needed = (bytes + GUARD + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!top || used + needed > top->size)
        climb(needed);
    char *memory = top->bytes + used;
    used += needed;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

uint64_t scratch_mark(void)
{
    return top ? top->base + used : 0;
}

void scratch_rewind(uint64_t mark)
{
    if (!top)
        return;
    while (mark < top->base) {
        ASAN_POISON_MEMORY_REGION(top->bytes, used);
        top = top->below;
        used = top->size;
        if (top->above->size > LARGEST_IDLE_CHUNK)
            free_above(top);
    }
    ASAN_POISON_MEMORY_REGION(top->bytes + (mark - top->base), used - (mark - top->base));
    used = mark - top->base;
}

#include "compute/scratch.h"

#include "compute/activity.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GUARD = 0 };
#endif

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 1 << 20, LARGEST_IDLE_CHUNK = 32 << 20 };

/* Between jobs all threads together keep at most this part of the budget. */
enum { IDLE_SHARE = 16 };

typedef struct scratch_chunk {
    struct scratch_chunk *below, *above;
    uint64_t base, size; /* base is the mark of its first byte */
    owner memory;        /* of the chunk above */
    _Alignas(ALIGNMENT) char bytes[];
} chunk;

typedef struct scratch_pin {
    struct scratch_pin *earlier;
    uint64_t mark;
    lru *cache;
    lru_entry *entry;
} pin;

static void free_above(chunk *last)
{
    chunk *highest = last;
    while (highest->above)
        highest = highest->above;
    while (highest != last) {
        highest = highest->below;
        memory_give_back_all(&highest->memory);
        highest->above = NULL;
    }
}

static chunk *started(chunk *added, uint64_t size)
{
    if (!added)
        fail_for_memory((double)size);
    *added = (chunk){.size = size, .memory = {&this_worker()->runtime->memory, NULL}};
    ASAN_POISON_MEMORY_REGION(added->bytes, size);
    return added;
}

static void climb(scratch_stack *own, uint64_t needed)
{
    if (!own->top)
        own->top = started(os_allocate(sizeof(chunk) + SMALLEST_CHUNK), SMALLEST_CHUNK);
    if (own->used + needed <= own->top->size)
        return;
    if (!own->top->above || own->top->above->size < needed) {
        free_above(own->top);
        const uint64_t size = needed > SMALLEST_CHUNK ? needed : SMALLEST_CHUNK;
        own->top->above = started(memory_take_raw(&own->top->memory, sizeof(chunk) + size), size);
        own->top->above->below = own->top;
    }
    /* The gap keeps the end of one chunk and the start of the next apart as marks. */
    own->top->above->base = own->top->base + own->top->size + 1;
    own->top = own->top->above;
    own->used = 0;
}

void *scratch_take(uint64_t bytes)
{
    scratch_stack *own = this_worker()->scratch;
    const uint64_t needed = (bytes + GUARD + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!own->top || own->used + needed > own->top->size)
        climb(own, needed);
    char *memory = own->top->bytes + own->used;
    own->used += needed;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

lru_entry **scratch_pin(lru *cache)
{
    scratch_stack *own = this_worker()->scratch;
    const uint64_t mark = scratch_mark();
    pin *added = SCRATCH(pin, 1);
    *added = (pin){own->pins, mark, cache, NULL};
    own->pins = added;
    return &added->entry;
}

uint64_t scratch_mark(void)
{
    scratch_stack *own = this_worker()->scratch;
    return own->top ? own->top->base + own->used : 0;
}

void scratch_rewind(uint64_t mark)
{
    scratch_stack *own = this_worker()->scratch;
    if (!own->top)
        return;
    for (; own->pins && own->pins->mark >= mark; own->pins = own->pins->earlier)
        lru_unpin(own->pins->cache, own->pins->entry);
    while (mark < own->top->base) {
        ASAN_POISON_MEMORY_REGION(own->top->bytes, own->used);
        own->top = own->top->below;
        own->used = own->top->size;
        if (own->top->above->size > LARGEST_IDLE_CHUNK)
            free_above(own->top);
    }
    ASAN_POISON_MEMORY_REGION(own->top->bytes + (mark - own->top->base),
                              own->used - (mark - own->top->base));
    own->used = mark - own->top->base;
}

void scratch_trim(void)
{
    scratch_stack *own = this_worker()->scratch;
    const runtime *shared = this_worker()->runtime;
    uint64_t idle = 0;
    for (const chunk *above = own->top ? own->top->above : NULL; above; above = above->above)
        idle += above->size;
    if (idle * (uint64_t)(shared->threads.wanted + 1) > shared->memory.limit / IDLE_SHARE)
        free_above(own->top);
}

void scratch_free(scratch_stack *stack)
{
    chunk *bottom = stack->top;
    while (bottom && bottom->below)
        bottom = bottom->below;
    if (bottom)
        free_above(bottom);
    os_free(bottom);
    *stack = (scratch_stack){0};
}

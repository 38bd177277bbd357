#include "base/memory.h"

#include "os/os.h"

#include <string.h>

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, STAGGER = 17 * ALIGNMENT, STAGGER_STEPS = 32 };

/* What one thread's part of the heap has free is of no use to the others, and would take the
 * process far past its budget. So the heap is trimmed whenever this part of the budget has been
 * freed. */
enum { TRIMMED_SHARE = 2 };

/* Lies just before the memory that it describes. */
typedef struct allocation {
    _Alignas(ALIGNMENT) struct allocation *next;
    struct allocation **link; /* what points here */
    budget *budget;
    void *start;
    uint64_t size, mapped; /* mapped is 0 for memory from the heap */
} allocation;

static allocation *header_of(const void *memory)
{
    return (allocation *)memory - 1;
}

void budget_start(budget *all, uint64_t limit)
{
    *all = (budget){.lock = PTHREAD_MUTEX_INITIALIZER,
                    .limit = limit ? limit : os_available_memory() / 5 * 4};
}

bool budget_make_room(budget *all, double bytes, uint64_t limit)
{
    while ((double)all->in_use + bytes > (double)limit)
        if (bytes > (double)limit || !all->reclaim || !all->reclaim(all->reclaim_context))
            return false;
    return true;
}

static bool charge(budget *all, uint64_t bytes)
{
    if (bytes > INT64_MAX / 4)
        return false;
    while (atomic_fetch_add(&all->in_use, bytes) + bytes > all->limit) {
        all->in_use -= bytes;
        if (!budget_make_room(all, (double)bytes, all->limit))
            return false;
    }
    return true;
}

static bool should_map(uint64_t bytes)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    (void)bytes;
    return false;
#else
    return bytes >= HUGE_PAGE;
#endif
}

static allocation *obtain(budget *all, uint64_t bytes)
{
    if (!should_map(bytes)) {
        allocation *header = os_allocate(sizeof(allocation) + bytes);
        if (header)
            *header = (allocation){.budget = all, .start = header, .size = bytes};
        return header;
    }
    /* Maps that are walked side by side must not all fall into the same cache sets. */
    const uint64_t offset = all->maps_made++ % STAGGER_STEPS * STAGGER,
                   mapped = offset + sizeof(allocation) + bytes;
    char *start = os_map(mapped);
    if (!start)
        return NULL;
    allocation *header = (allocation *)(start + offset);
    *header = (allocation){.budget = all, .start = start, .size = bytes, .mapped = mapped};
    return header;
}

static void link_at(allocation *header, allocation **link, allocation *next)
{
    header->next = next;
    header->link = link;
    if (next)
        next->link = &header->next;
    *link = header;
}

static void unlink_from_owner(const allocation *header)
{
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
}

void *memory_take_raw(owner *by, uint64_t bytes)
{
    budget *all = by->budget;
    if (!charge(all, bytes))
        return NULL;
    allocation *header = obtain(all, bytes);
    if (!header) {
        all->in_use -= bytes;
        return NULL;
    }
    pthread_mutex_lock(&all->lock);
    link_at(header, &by->first, by->first);
    pthread_mutex_unlock(&all->lock);
    return header + 1;
}

void *memory_take(owner *by, uint64_t bytes)
{
    void *memory = memory_take_raw(by, bytes);
    return memory && !should_map(bytes) ? memset(memory, 0, bytes) : memory;
}

void *memory_extend(void *memory, uint64_t bytes)
{
    allocation *header = header_of(memory);
    budget *all = header->budget;
    if (!header->mapped || bytes <= header->size || !charge(all, bytes - header->size))
        return NULL;
    const uint64_t more = bytes - header->size,
                   offset = header->mapped - header->size - sizeof *header;
    pthread_mutex_lock(&all->lock);
    char *start = os_remap(header->start, header->mapped, header->mapped + more);
    if (start) {
        header = (allocation *)(start + offset);
        header->start = start;
        header->size = bytes;
        header->mapped += more;
        link_at(header, header->link, header->next);
    } else {
        all->in_use -= more;
    }
    pthread_mutex_unlock(&all->lock);
    return start ? header + 1 : NULL;
}

uint64_t memory_size(const void *memory)
{
    return header_of(memory)->size;
}

bool memory_is_held(const owner *by, const void *memory)
{
    const allocation *header = by->first;
    while (header && (const void *)(header + 1) != memory)
        header = header->next;
    return header != NULL;
}

uint64_t memory_held(const owner *by)
{
    uint64_t bytes = 0;
    for (const allocation *header = by->first; header; header = header->next)
        bytes += header->size;
    return bytes;
}

void memory_hand_over(const void *memory, owner *to)
{
    pthread_mutex_lock(&to->budget->lock);
    unlink_from_owner(header_of(memory));
    link_at(header_of(memory), &to->first, to->first);
    pthread_mutex_unlock(&to->budget->lock);
}

static void dispose(const allocation *header)
{
    budget *all = header->budget;
    const uint64_t size = header->size;
    all->in_use -= size;
    if (header->mapped) {
        os_unmap(header->start, header->mapped);
        return;
    }
    os_free(header->start);
    if (atomic_fetch_add(&all->freed, size) > all->limit / TRIMMED_SHARE) {
        all->freed = 0;
        os_trim_heap();
    }
}

void memory_give_back(const void *memory)
{
    const allocation *header = header_of(memory);
    pthread_mutex_lock(&header->budget->lock);
    unlink_from_owner(header);
    pthread_mutex_unlock(&header->budget->lock);
    dispose(header);
}

void memory_give_back_all(owner *by)
{
    while (by->first) {
        const allocation *header = by->first;
        by->first = header->next;
        dispose(header);
    }
}

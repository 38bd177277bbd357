#include "engine/memory.h"

#include "base/path.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, STAGGER = 17 * ALIGNMENT, STAGGER_STEPS = 32 };

/* Lies just before the memory that it describes. */
typedef struct allocation {
    _Alignas(ALIGNMENT) struct allocation *next;
    struct allocation **link; /* what points here */
    void *start;
    uint64_t size, mapped; /* mapped is 0 for memory from malloc */
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t budget = UINT64_MAX;
static _Atomic uint64_t in_use;

static uint64_t lower_to_limit_in(const char *path, uint64_t bytes)
{
    text contents = {0};
    const uint64_t limit =
        read_file(path, 64, &contents) ? strtoull(text_string(&contents), NULL, 10) : 0;
    return limit && limit < bytes ? limit : bytes;
}

static uint64_t available_memory(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    text listing = {0};
    read_file("/proc/self/cgroup", 1 << 16, &listing);
    const string_list lines = split(text_string(&listing), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const bool is_unified = starts_with(lines.items[i], "0::");
        const char *group = strchr(lines.items[i], '/');
        if (!group || (!is_unified && !strstr(lines.items[i], ":memory:")))
            continue;
        /* Any group above this one may set the limit. */
        for (bool at_top = false; !at_top; group = path_folder(group)) {
            at_top = same(group, "/");
            bytes = lower_to_limit_in(format(is_unified
                                                 ? "/sys/fs/cgroup%s/memory.max"
                                                 : "/sys/fs/cgroup/memory%s/memory.limit_in_bytes",
                                             group),
                                      bytes);
        }
    }
    return bytes;
}

void set_memory_budget(uint64_t bytes)
{
    budget = bytes ? bytes : available_memory() / 5 * 4;
}

uint64_t memory_budget(void)
{
    return budget;
}

uint64_t memory_in_use(void)
{
    return in_use;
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

static allocation *obtain(uint64_t bytes)
{
    if (!should_map(bytes)) {
        void *start;
        if (posix_memalign(&start, ALIGNMENT, sizeof(allocation) + bytes) != 0)
            return NULL;
        allocation *header = memset(start, 0, sizeof(allocation) + bytes);
        header->start = start;
        return header;
    }
    /* Maps that are walked side by side must not all fall into the same cache sets. */
    static _Atomic uint32_t count;
    const uint64_t offset = count++ % STAGGER_STEPS * STAGGER,
                   mapped = offset + sizeof(allocation) + bytes;
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(start, mapped, MADV_HUGEPAGE);
#endif
    allocation *header = (allocation *)(start + offset);
    *header = (allocation){.start = start, .mapped = mapped};
    return header;
}

void *memory_take(owner *by, uint64_t bytes)
{
    if (bytes > budget || bytes > INT64_MAX / 4)
        return NULL;
    allocation *header = atomic_fetch_add(&in_use, bytes) + bytes <= budget ? obtain(bytes) : NULL;
    if (!header) {
        in_use -= bytes;
        return NULL;
    }
    header->size = bytes;
    pthread_mutex_lock(&lock);
    header->next = by->first;
    header->link = &by->first;
    if (header->next)
        header->next->link = &header->next;
    by->first = header;
    pthread_mutex_unlock(&lock);
    return header + 1;
}

void *memory_extend(void *memory, uint64_t bytes)
{
    allocation *header = (allocation *)memory - 1;
    if (!header->mapped || bytes <= header->size || bytes > budget)
        return NULL;
    const uint64_t more = bytes - header->size,
                   offset = header->mapped - header->size - sizeof *header;
    pthread_mutex_lock(&lock);
    char *start = atomic_fetch_add(&in_use, more) + more <= budget
                      ? mremap(header->start, header->mapped, header->mapped + more, MREMAP_MAYMOVE)
                      : MAP_FAILED;
    if (start == MAP_FAILED) {
        in_use -= more;
    } else {
        header = (allocation *)(start + offset);
        *header = (allocation){header->next, header->link, start, bytes, header->mapped + more};
        *header->link = header;
        if (header->next)
            header->next->link = &header->next;
    }
    pthread_mutex_unlock(&lock);
    return start == MAP_FAILED ? NULL : header + 1;
}

uint64_t memory_size(const void *memory)
{
    return ((const allocation *)memory - 1)->size;
}

static void dispose(const allocation *header)
{
    in_use -= header->size;
    if (header->mapped)
        munmap(header->start, header->mapped);
    else
        free(header->start);
}

void memory_give_back(const void *memory)
{
    const allocation *header = (const allocation *)memory - 1;
    pthread_mutex_lock(&lock);
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
    pthread_mutex_unlock(&lock);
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

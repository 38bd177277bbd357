#include "cli/check_plugin/fence.h"

#include "compute/activity.h"
#include "plan/host.h"

#include <stdlib.h>

/* As wide as the memory itself, within these limits, since a wrong row goes far. */
enum { NARROWEST_FENCE = 4096, WIDEST_FENCE = 256 << 10, RUBBISH = 0x5a };

typedef struct fenced {
    struct fenced *next;
    const oro_node *node;
    uint64_t size, width;
    unsigned char *memory;
} fenced;

static const module *fenced_module;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fenced *all;

/* The offset of the first changed byte of a fence, or its width. */
static uint64_t first_breach(const unsigned char *fence, uint64_t width)
{
    uint64_t at = 0;
    while (at < width && fence[at] == RUBBISH)
        at++;
    return at;
}

static void check_one(oro_node *node, const fenced *one)
{
    const uint64_t after = first_breach(one->memory + one->size, one->width),
                   before = first_breach(one->memory - one->width, one->width);
    if (after < one->width || before < one->width)
        oro_fail(node, "it writes outside memory from oro_alloc: at byte %lld of %llu",
                 after < one->width ? (long long)(one->size + after)
                                    : (long long)(before - one->width),
                 (unsigned long long)one->size);
}

void check_fences(oro_node *node)
{
    oro_cleanup held;
    hold_lock(&lock, &held);
    for (const fenced *one = all; one; one = one->next)
        if (one->node == node)
            check_one(node, one);
    undo(&held);
}

/* Takes it off the list. The size is then that of what was asked for. */
static bool unlist(const void *memory, fenced *found)
{
    pthread_mutex_lock(&lock);
    fenced **link = &all;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    fenced *one = *link;
    if (one) {
        *found = *one;
        *link = one->next;
    }
    pthread_mutex_unlock(&lock);
    free(one);
    return one != NULL;
}

/* The node's memory is about to go. */
static void forget_node(void *node)
{
    pthread_mutex_lock(&lock);
    for (fenced **link = &all, *one; (one = *link);)
        if (one->node == node) {
            *link = one->next;
            free(one);
        } else {
            link = &one->next;
        }
    pthread_mutex_unlock(&lock);
}

static void *fenced_alloc(oro_node *node, int64_t count, uint64_t size)
{
    if (step_of(node)->type->module != fenced_module || count < 0 ||
        (double)count * (double)size > 0x1p50)
        return host_services.alloc(node, count, size);
    size *= (uint64_t)count;
    const uint64_t width =
        (uint64_t)oro_clampi((int64_t)size / 64 * 64, NARROWEST_FENCE, WIDEST_FENCE);
    unsigned char *start = host_services.alloc(node, 1, size + 2 * width);
    memset(start, RUBBISH, width);
    memset(start + width + size, RUBBISH, width);
    oro_cleanup *forgetting = NEW(oro_cleanup);
    *forgetting = (oro_cleanup){forget_node, node, NULL};
    oro_defer_to_end(node, forgetting);

    fenced *one = malloc(sizeof *one);
    if (!one)
        die_for_memory();
    pthread_mutex_lock(&lock);
    *one = (fenced){all, node, size, width, start + width};
    all = one;
    pthread_mutex_unlock(&lock);
    return start + width;
}

static void fenced_release(oro_node *node, const void *memory)
{
    fenced one;
    if (!unlist(memory, &one)) {
        host_services.release(node, memory);
        return;
    }
    /* Not while the node is being cleaned up, when it could not fail. */
    if (step_of(node)->phase != BUILT && this_worker()->current == step_of(node))
        check_one(node, &one);
    host_services.release(node, one.memory - one.width);
}

static void *fenced_resize(oro_node *node, void *memory, int64_t count, uint64_t size)
{
    fenced old;
    if (memory && !unlist(memory, &old))
        return host_services.resize(node, memory, count, size);
    void *moved = fenced_alloc(node, count, size);
    if (memory) {
        check_one(node, &old);
        size *= (uint64_t)count;
        memcpy(moved, memory, size < old.size ? size : old.size);
        host_services.release(node, old.memory - old.width);
    }
    return moved;
}

void fence_allocations(oro_host *host, const module *tested)
{
    host->alloc = fenced_alloc;
    host->resize = fenced_resize;
    host->release = fenced_release;
    fenced_module = tested;
}

#include "base/lru.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKETS = 256 };

/* The analyzer cannot know that the order holds only entries that are listed and not pinned.
 * NOLINTBEGIN(clang-analyzer-core.NullDereference,clang-analyzer-unix.Malloc) */
static lru_entry **slot_of(const lru *all, digest key)
{
    lru_entry **slot = &all->buckets[key.low & (all->bucket_count - 1)];
    while (*slot && !digests_match((*slot)->key, key))
        slot = &(*slot)->next_in_bucket;
    return slot;
}

static void leave_order(lru *all, lru_entry *entry)
{
    *(entry->newer ? &entry->newer->older : &all->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &all->oldest) = entry->newer;
}

static void become_newest(lru *all, lru_entry *entry)
{
    entry->newer = NULL;
    entry->older = all->newest;
    *(all->newest ? &all->newest->newer : &all->oldest) = entry;
    all->newest = entry;
}

/* An entry that nothing pins joins `doomed`, to be freed outside the lock: disposing of one may
 * unpin others. */
static void unlist(lru *all, lru_entry *entry, lru_entry **doomed)
{
    *slot_of(all, entry->key) = entry->next_in_bucket;
    entry->is_listed = false;
    all->bytes -= entry->bytes;
    all->count--;
    if (entry->pins)
        return;
    leave_order(all, entry);
    entry->next_in_bucket = *doomed;
    *doomed = entry;
}

static void unlist_oldest(lru *all, lru_entry **doomed)
{
    while (all->oldest->passed_over++ < all->oldest->reprieves) {
        lru_entry *spared = all->oldest;
        leave_order(all, spared);
        become_newest(all, spared);
    }
    unlist(all, all->oldest, doomed);
}

static void unlock_and_free(lru *all, lru_entry *doomed)
{
    while (all->oldest && all->bytes > all->capacity)
        unlist_oldest(all, &doomed);
    pthread_mutex_unlock(&all->lock);
    for (lru_entry *next; doomed; doomed = next) {
        next = doomed->next_in_bucket;
        if (doomed->dispose)
            doomed->dispose(doomed->value);
        memory_give_back_all(&doomed->memory);
        free(doomed);
    }
}
/* NOLINTEND(clang-analyzer-core.NullDereference,clang-analyzer-unix.Malloc) */

static bool evict_oldest(void *context)
{
    lru *all = context;
    lru_entry *doomed = NULL;
    pthread_mutex_lock(&all->lock);
    const bool has_any = all->oldest != NULL;
    if (has_any)
        unlist_oldest(all, &doomed);
    unlock_and_free(all, doomed);
    return has_any;
}

void lru_start(lru *all, budget *memory, uint64_t capacity)
{
    *all = (lru){.lock = PTHREAD_MUTEX_INITIALIZER, .budget = memory, .capacity = capacity};
    memory->reclaim = evict_oldest;
    memory->reclaim_context = all;
}

void lru_grow(lru *all, double bytes)
{
    pthread_mutex_lock(&all->lock);
    const uint64_t wanted =
        bytes < (double)all->most_capacity ? (uint64_t)bytes : all->most_capacity;
    if (wanted > all->capacity)
        all->capacity = wanted;
    pthread_mutex_unlock(&all->lock);
}

void lru_end(lru *all)
{
    lru_drop_all(all);
    free(all->buckets);
    pthread_mutex_destroy(&all->lock);
}

lru_entry *lru_new_entry(lru *all, digest key)
{
    lru_entry *made = malloc(sizeof *made);
    if (made)
        *made = (lru_entry){.key = key, .memory = {all->budget, NULL}, .pins = 1};
    return made;
}

/* Without memory for that, the chains only get longer. */
static void add_buckets(lru *all)
{
    const size_t old_count = all->bucket_count, count = old_count ? 4 * old_count : FIRST_BUCKETS;
    lru_entry **old = all->buckets, **buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return;
    all->buckets = buckets;
    all->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (lru_entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next_in_bucket;
            entry->next_in_bucket = NULL;
            *slot_of(all, entry->key) = entry;
        }
    free(old);
}

static lru_entry *find_and_pin(lru *all, digest key)
{
    lru_entry *found = all->buckets ? *slot_of(all, key) : NULL;
    if (found && found->pins++ == 0)
        leave_order(all, found);
    if (found)
        found->passed_over = 0;
    return found;
}

/* Gives the entry that has its key already, pinned, or NULL. */
static lru_entry *list_unless_known(lru *all, lru_entry *made)
{
    pthread_mutex_lock(&all->lock);
    if (all->count >= all->bucket_count)
        add_buckets(all);
    lru_entry *earlier = find_and_pin(all, made->key);
    if (!earlier && all->buckets && made->bytes <= all->capacity) {
        *slot_of(all, made->key) = made;
        made->is_listed = true;
        all->bytes += made->bytes;
        all->count++;
    }
    unlock_and_free(all, NULL);
    return earlier;
}

lru_entry *lru_add(lru *all, lru_entry *made)
{
    lru_entry *earlier = list_unless_known(all, made);
    if (earlier)
        lru_unpin(all, made);
    return earlier ? earlier : made;
}

void lru_offer(lru *all, lru_entry *made)
{
    lru_unpin(all, list_unless_known(all, made));
}

void lru_put_bytes(lru *all, digest key, const void *bytes, size_t count)
{
    lru_entry *made = lru_new_entry(all, key);
    if (made && (made->value = memory_take(&made->memory, count))) {
        if (count)
            memcpy(made->value, bytes, count);
        made->bytes = 2 * sizeof *made + count;
        lru_offer(all, made);
    }
    lru_unpin(all, made);
}

bool lru_get_bytes(lru *all, digest key, void *into, size_t count)
{
    lru_entry *found = lru_find(all, key);
    if (found && count)
        memcpy(into, found->value, count);
    lru_unpin(all, found);
    return found != NULL;
}

lru_entry *lru_find(lru *all, digest key)
{
    pthread_mutex_lock(&all->lock);
    lru_entry *found = find_and_pin(all, key);
    pthread_mutex_unlock(&all->lock);
    return found;
}

void lru_unpin(lru *all, lru_entry *entry)
{
    if (!entry)
        return;
    pthread_mutex_lock(&all->lock);
    const bool is_free = --entry->pins == 0, is_doomed = is_free && !entry->is_listed;
    if (is_doomed)
        entry->next_in_bucket = NULL;
    else if (is_free)
        become_newest(all, entry);
    unlock_and_free(all, is_doomed ? entry : NULL);
}

void lru_drop(lru *all, digest key)
{
    lru_entry *doomed = NULL;
    pthread_mutex_lock(&all->lock);
    if (all->buckets && *slot_of(all, key))
        unlist(all, *slot_of(all, key), &doomed);
    unlock_and_free(all, doomed);
}

void lru_drop_group(lru *all, const void *group)
{
    lru_entry *doomed = NULL;
    pthread_mutex_lock(&all->lock);
    for (size_t i = 0; i < all->bucket_count; i++)
        for (lru_entry *entry = all->buckets[i], *next; entry; entry = next) {
            next = entry->next_in_bucket;
            if (group == all || entry->group == group)
                unlist(all, entry, &doomed);
        }
    unlock_and_free(all, doomed);
}

void lru_drop_all(lru *all)
{
    lru_drop_group(all, all);
}

#include "cache/facts.h"

#include "cache/warnings.h"

#include <errno.h>

void save_to_folder(evaluation *run, digest key, entry_walker *walk, void *context)
{
    const char *folder = run->runtime->cache_folder;
    if (!folder || run->is_cache_unwritable)
        return;
    run->is_cache_unwritable =
        !save_entry(folder, key, &run->unfinished->cache_entry, walk, context);
    run->has_added_to_cache |= !run->is_cache_unwritable;
    if (run->is_cache_unwritable)
        warn(NULL, "cannot write to the cache in %s: %s; going on without", folder,
             strerror(errno));
}

void archive_bytes(archive *file, oro_bytes *bytes)
{
    ARCHIVE_VALUE(file, bytes->size);
    archive_array(file, &bytes->data, (int64_t)bytes->size, 1);
    file->failed |= bytes->size && !bytes->data;
}

static void walk_fact(archive *file, void *bytes)
{
    archive_bytes(file, bytes);
}

typedef struct {
    lru *cache;
    lru_entry *entry;
    owner memory;
} holding;

static void let_go(void *data)
{
    holding *held = data;
    lru_unpin(held->cache, held->entry);
    memory_give_back_all(&held->memory);
}

bool load_fact(evaluation *run, fact wanted)
{
    runtime *shared = run->runtime;
    holding held = {&shared->cache, NULL, {&shared->memory, NULL}};
    oro_cleanup freeing = {let_go, &held, NULL};
    defer(&freeing);
    oro_bytes all = {NULL, 0};
    if (wanted.places & IN_MEMORY && shared->remembers &&
        (held.entry = lru_find(&shared->cache, wanted.key)))
        all = (oro_bytes){held.entry->value, memory_size(held.entry->value)};
    const bool is_found = (held.entry || (wanted.places & IN_FOLDER && shared->cache_folder &&
                                          load_entry(shared->cache_folder, wanted.key, &held.memory,
                                                     walk_fact, &all))) &&
                          all.size >= wanted.count;
    if (is_found && wanted.count)
        memcpy(wanted.bytes, all.data, wanted.count);
    if (is_found && all.size > wanted.count)
        retell_warnings(
            run, (oro_bytes){(const char *)all.data + wanted.count, all.size - wanted.count});
    undo(&freeing);
    return is_found;
}

void save_fact(evaluation *run, fact known, oro_bytes warnings)
{
    runtime *shared = run->runtime;
    text all = {0};
    if (known.count)
        text_add_bytes(&all, known.bytes, known.count);
    if (warnings.size)
        text_add_bytes(&all, warnings.data, warnings.size);
    if (known.places & IN_MEMORY && shared->remembers) {
        lru_drop(&shared->cache, known.key);
        lru_put_bytes(&shared->cache, known.key, all.bytes, all.length);
    }
    if (known.places & IN_FOLDER)
        save_to_folder(run, known.key, walk_fact, &(oro_bytes){all.bytes, all.length});
}

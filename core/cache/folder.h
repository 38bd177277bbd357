/* The cache on disk: one file for each key, replaced atomically, the least recently used first to
 * go. Any number of runs may share it. */
#ifndef CACHE_FOLDER_H
#define CACHE_FOLDER_H

#include "cache/archive.h"

/* Saves or loads what an entry holds. */
typedef void entry_walker(archive *file, void *context);

/* False for an entry that is absent, corrupt or too large for the budget. */
bool load_entry(const char *folder, digest key, owner *memory, entry_walker *walk, void *context);

/* False with errno. Meanwhile `unfinished` has the name of the temporary file. */
bool save_entry(const char *folder, digest key, _Atomic(const char *) *unfinished,
                entry_walker *walk, void *context);

typedef struct {
    uint64_t entries, bytes;
} cache_usage;

/* Removes entries until the rest fit in `limit` bytes (0 for the default), and tells what is left.
 * It touches no file that is not the cache's. */
cache_usage prune_cache(const char *folder, uint64_t limit);

#endif

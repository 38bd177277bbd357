#include "cache/folder.h"

#include "base/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define ENTRY_SUFFIX ".entry"
#define PARTIAL_SUFFIX ".partial"
enum { KEY_LENGTH = 32 };
static const int64_t ABANDONED_NANOSECONDS = 3600 * (int64_t)1000000000;
static const uint64_t DEFAULT_SIZE = (uint64_t)4 << 30;

static const char *entry_path(const char *folder, digest key)
{
    return path_join(folder, format("%s" ENTRY_SUFFIX, digest_text(key)));
}

bool load_entry(const char *folder, digest key, owner *memory, entry_walker *walk, void *context)
{
    const os_file opened = os_open(entry_path(folder, key), OS_READ);
    if (opened == OS_NO_FILE)
        return false;
    const int64_t size = os_status_of_open(opened).size;
    char *bytes = memory_take_raw(memory, (uint64_t)size);
    const bool is_read = bytes && os_read_at(opened, bytes, (size_t)size, 0) == size;
    os_touch(opened);
    os_close(opened);
    archive file = archive_from(bytes, is_read ? (uint64_t)size : 0, key, memory);
    if (!file.failed)
        walk(&file, context);
    return !file.failed;
}

bool save_entry(const char *folder, digest key, _Atomic(const char *) *unfinished,
                entry_walker *walk, void *context)
{
    const char *path = entry_path(folder, key);
    const char *partial = format("%s.%" PRIx64 PARTIAL_SUFFIX, path, os_unique_number());
    const os_file opened = make_folders(folder) ? os_open(partial, OS_CREATE_NEW) : OS_NO_FILE;
    if (opened == OS_NO_FILE)
        return false;
    *unfinished = partial;
    os_share_like(opened, folder);
    archive file = archive_to(opened, key);
    walk(&file, context);
    const bool is_written = archive_finish(&file);
    const bool is_saved = os_close(opened) && is_written && os_rename(partial, path);
    const int cause = errno;
    if (!is_saved)
        os_remove(partial);
    *unfinished = NULL;
    errno = cause;
    return is_saved;
}

typedef struct {
    const char *path;
    uint64_t bytes;
    int64_t used_at; /* nanoseconds */
} entry;

static int newest_first(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    return x->used_at != y->used_at ? (x->used_at < y->used_at) - (x->used_at > y->used_at)
                                    : strcmp(x->path, y->path);
}

cache_usage prune_cache(const char *folder, uint64_t limit)
{
    limit = limit ? limit : DEFAULT_SIZE;
    const string_list names = list_folder(folder);
    LIST(entry) entries = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(folder, name);
        if (strspn(name, "0123456789abcdef") != KEY_LENGTH ||
            !starts_with(name + KEY_LENGTH, ENTRY_SUFFIX))
            continue;
        const os_status status = os_status_of(path);
        if (status.kind != OS_REGULAR)
            continue;
        if (ends_with(name, ENTRY_SUFFIX))
            APPEND(entries, (entry){path, (uint64_t)status.size, status.written_at});
        else if (limit < UINT64_MAX && ends_with(name, PARTIAL_SUFFIX) &&
                 os_file_clock() - status.written_at > ABANDONED_NANOSECONDS)
            os_remove(path);
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(entry), newest_first);
    cache_usage left = {0, 0};
    for (size_t i = 0; i < entries.count; i++)
        if (left.bytes + entries.items[i].bytes <= limit || !os_remove(entries.items[i].path))
            left = (cache_usage){left.entries + 1, left.bytes + entries.items[i].bytes};
    return left;
}

#include "engine/cache_folder.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".entry"
#define PARTIAL_SUFFIX ".partial"
enum { KEY_LENGTH = 32, ABANDONED_SECONDS = 3600 };

static _Atomic(const char *) being_saved;

static const char *entry_path(const char *folder, digest key)
{
    return path_join(folder, format("%s" ENTRY_SUFFIX, digest_text(key)));
}

bool load_entry(const char *folder, digest key, owner *memory, entry_walker *walk, void *context)
{
    const int descriptor = open(entry_path(folder, key), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    char *bytes =
        fstat(descriptor, &status) == 0 ? memory_take(memory, (uint64_t)status.st_size) : NULL;
    const bool is_read =
        bytes && read_at(descriptor, bytes, (size_t)status.st_size, 0) == status.st_size;
    futimens(descriptor, NULL);
    close(descriptor);
    archive file = archive_from(bytes, is_read ? (uint64_t)status.st_size : 0, key, memory);
    if (!file.failed)
        walk(&file, context);
    if (file.failed && bytes)
        memory_give_back(bytes);
    return !file.failed;
}

static void remove_partial(void)
{
    const char *path = atomic_exchange(&being_saved, NULL);
    if (path)
        unlink(path);
}

bool save_entry(const char *folder, digest key, entry_walker *walk, void *context)
{
    const char *path = entry_path(folder, key);
    char *partial = format("%s.XXXXXX" PARTIAL_SUFFIX, path);
    const int descriptor = make_folders(folder) ? mkstemps(partial, strlen(PARTIAL_SUFFIX)) : -1;
    if (descriptor < 0)
        return false;
    being_saved = partial;
    on_abort(remove_partial);
    /* Whoever may read the folder may read its entries. */
    struct stat status;
    if (stat(folder, &status) == 0)
        fchmod(descriptor, status.st_mode & 0666);
    archive file = archive_to(descriptor, key);
    walk(&file, context);
    const bool is_written = archive_finish(&file);
    const bool is_saved = close(descriptor) == 0 && is_written && rename(partial, path) == 0;
    const int cause = errno;
    remove_partial();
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
    const string_list names = list_folder(folder);
    LIST(entry) entries = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(folder, name);
        struct stat status;
        if (strspn(name, "0123456789abcdef") != KEY_LENGTH ||
            !starts_with(name + KEY_LENGTH, ENTRY_SUFFIX) || stat(path, &status) != 0)
            continue;
        if (ends_with(name, ENTRY_SUFFIX))
            APPEND(entries,
                   (entry){path, (uint64_t)status.st_size,
                           (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec});
        else if (limit < UINT64_MAX && ends_with(name, PARTIAL_SUFFIX) &&
                 time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            unlink(path);
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(entry), newest_first);
    cache_usage left = {0, 0};
    for (size_t i = 0; i < entries.count; i++)
        if (left.bytes + entries.items[i].bytes <= limit || unlink(entries.items[i].path) != 0)
            left = (cache_usage){left.entries + 1, left.bytes + entries.items[i].bytes};
    return left;
}

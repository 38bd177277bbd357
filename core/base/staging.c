#include "base/staging.h"

#include "base/log.h"
#include "base/path.h"

#include <errno.h>
#include <inttypes.h>

#define PREFIX ".orograph-"
enum { TOKEN_LENGTH = 16, LOCK_TRIES = 8, PATIENCE_MILLISECONDS = 2000 };

static void remove_leftovers(const staging *all)
{
    for (const staged_file *file = all->first; file; file = file->next)
        os_remove(file->temporary);
    for (size_t i = 0; i < all->locks.count; i++)
        os_remove(all->locks.items[i]);
}

void discard_staged_files(staging *all)
{
    pthread_mutex_lock(&all->lock);
    remove_leftovers(all);
    for (size_t i = 0; i < all->lock_files.count; i++)
        os_close(all->lock_files.items[i]);
    arena_empty(&all->names);
    all->token = NULL;
    all->folders = (table){0};
    all->locks = (string_list){0};
    memset(&all->lock_files, 0, sizeof all->lock_files);
    all->first = all->last = NULL;
    pthread_mutex_unlock(&all->lock);
}

/* It waits for a commit to finish, but not for ever: the holder may be a thread that has crashed.
 */
void abandon_staged_files(staging *all)
{
    for (int32_t i = 0; i < PATIENCE_MILLISECONDS && pthread_mutex_trylock(&all->lock) != 0; i++)
        os_sleep(1000000);
    remove_leftovers(all);
}

static bool is_abandoned(const char *lock_path)
{
    const os_file lock = os_open(lock_path, OS_UPDATE);
    if (lock == OS_NO_FILE)
        return errno == ENOENT;
    const bool is_free = os_lock(lock, false);
    if (is_free)
        os_remove(lock_path);
    os_close(lock);
    return is_free;
}

static void sweep(const char *folder)
{
    const string_list names = list_folder(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const size_t stem = strlen(PREFIX) + TOKEN_LENGTH;
        if (!starts_with(name, PREFIX) || strlen(name) <= stem ||
            (!ends_with(name, ".tmp") && !ends_with(name, ".lock")))
            continue;
        if (is_abandoned(path_join(folder, format("%.*s.lock", (int)stem, name))) &&
            ends_with(name, ".tmp"))
            os_remove(path_join(folder, name));
    }
}

static bool take_lock(staging *all, const char *path)
{
    /* One open file serves thousands of folders, where they are on one file system. */
    if (all->locks.count && os_link(all->locks.items[0], path))
        return true;
    for (int32_t tries = 0; tries < LOCK_TRIES; tries++) {
        const os_file lock = os_open(path, OS_CREATE_NEW);
        if (lock == OS_NO_FILE)
            return errno == EEXIST;
        /* Where locks do not work nobody else gets one either, and so nobody sweeps. */
        os_lock(lock, true);
        if (is_file(path)) {
            APPEND(all->lock_files, lock);
            return true;
        }
        os_close(lock); /* another run swept it before it was locked */
    }
    return false;
}

static bool enter_folder(staging *all, const char *folder)
{
    if (table_get(&all->folders, folder))
        return true;
    if (!all->token)
        all->token = format(PREFIX "%016" PRIx64, os_unique_number());
    const char *lock_path = path_join(folder, format("%s.lock", all->token));
    /* Room first: running out of memory must not leave the lock behind. */
    RESERVE(all->locks);
    RESERVE(all->lock_files);
    if (!make_folders(folder) || !take_lock(all, lock_path))
        return false;
    APPEND(all->locks, lock_path);
    table_add(&all->folders, folder, all);
    sweep(folder);
    return true;
}

staged_file *stage_file(staging *all, const char *target, os_file *opened)
{
    oro_cleanup held;
    hold_lock(&all->lock, &held);
    arena *usual = use_arena(&all->names);
    const char *folder = path_folder(target);
    staged_file *file = NEW(staged_file);
    *opened = OS_NO_FILE;
    if (enter_folder(all, folder)) {
        file->target = format("%s", target);
        file->temporary = path_join(folder, format("%s-%" PRIu64 ".tmp", all->token, all->count++));
        *(all->last ? &all->last->next : &all->first) = file;
        all->last = file;
        *opened = os_open(file->temporary, OS_CREATE_NEW);
    }
    const int cause = errno;
    if (*opened != OS_NO_FILE)
        os_permit_like(*opened, target);
    use_arena(usual);
    undo(&held);
    errno = cause;
    return *opened == OS_NO_FILE ? NULL : file;
}

static bool have_same_bytes(os_file a, os_file b)
{
    const os_status status_a = os_status_of_open(a), status_b = os_status_of_open(b);
    if (status_a.kind != OS_REGULAR || status_b.kind != OS_REGULAR ||
        status_a.size != status_b.size)
        return false;
    char bytes_a[32 << 10], bytes_b[sizeof bytes_a];
    for (int64_t at = 0, count; at < status_a.size; at += count) {
        count = os_read_at(a, bytes_a, sizeof bytes_a, at);
        if (count <= 0 || os_read_at(b, bytes_b, sizeof bytes_b, at) != count ||
            memcmp(bytes_a, bytes_b, (size_t)count) != 0)
            return false;
    }
    return true;
}

bool finish_staged_file(staged_file *file, os_file opened)
{
    const os_file old = os_open(file->target, OS_READ);
    file->is_unchanged = old != OS_NO_FILE && have_same_bytes(opened, old);
    if (old != OS_NO_FILE)
        os_close(old);
    return os_close(opened);
}

void stage_text(staging *all, const char *target, const char *contents)
{
    const os_file_kind kind = os_status_of(target).kind;
    if (kind == OS_FOLDER || kind == OS_SPECIAL)
        die(OROGRAPH_FAILED, "cannot write %s: it is %s", target,
            kind == OS_FOLDER ? "a folder" : "no regular file");
    os_file opened;
    staged_file *file = stage_file(all, path_resolved(target), &opened);
    const bool is_written = file && os_write_at(opened, contents, strlen(contents), 0);
    const int cause = errno;
    if (!file || !finish_staged_file(file, opened) || !is_written)
        die(OROGRAPH_FAILED, "cannot write %s: %s", target, strerror(is_written ? errno : cause));
}

/* Before any is replaced, so that old and new files are not left mixed. */
static void require_replaceable(const staging *all)
{
    for (const staged_file *file = all->first; file; file = file->next)
        if (!file->is_unchanged && !os_is_replaceable(file->target))
            die(OROGRAPH_FAILED, "cannot replace %s: %s; no output was changed", file->target,
                errno == EBUSY ? "another program has it open, and must close it first"
                               : strerror(errno));
}

void commit_staged_files(staging *all)
{
    oro_cleanup held;
    hold_lock(&all->lock, &held);
    require_replaceable(all);
    for (; all->first; all->first = all->first->next) {
        const staged_file *file = all->first;
        if (file->is_unchanged)
            os_remove(file->temporary);
        else if (!os_rename(file->temporary, file->target))
            die(OROGRAPH_FAILED, "cannot replace %s: %s", file->target, strerror(errno));
    }
    undo(&held);
    discard_staged_files(all);
}

typedef struct {
    const char *path, *permissions_like;
    const void *bytes;
    size_t count;
    staging alone;
    int cause;
} replacement;

static void stage_and_rename(void *data)
{
    replacement *asked = data;
    os_file opened;
    const staged_file *file = stage_file(&asked->alone, asked->path, &opened);
    if (file && asked->permissions_like)
        os_permit_like(opened, asked->permissions_like);
    const bool is_written =
        file && os_write_at(opened, asked->bytes, asked->count, 0) && os_sync(opened);
    asked->cause = is_written ? 0 : errno;
    if (file && (!os_close(opened) || (is_written && !os_rename(file->temporary, file->target))))
        asked->cause = errno;
}

bool replace_file(const char *path, const void *bytes, size_t count, const char *permissions_like)
{
    replacement asked = {path, permissions_like, bytes, count, NOTHING_STAGED, ENOMEM};
    diagnostic_log unheard;
    log_start(&unheard, NULL);
    enter(&(call){.log = &unheard}, &asked.alone.names, stage_and_rename, &asked);
    discard_staged_files(&asked.alone);
    log_end(&unheard);
    errno = asked.cause;
    return !asked.cause;
}

os_file open_nameless_file(const char *folder)
{
    const char *path = path_join(folder, format(PREFIX "%016" PRIx64 ".tmp", os_unique_number()));
    const os_file opened = make_folders(folder) ? os_open(path, OS_CREATE_NEW) : OS_NO_FILE;
    if (opened == OS_NO_FILE)
        die(OROGRAPH_FAILED, "cannot write in %s: %s", folder, strerror(errno));
    os_remove(path);
    return opened;
}

#include "engine/staging.h"

#include "base/path.h"
#include "base/table.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX ".orograph-"
enum { TOKEN_LENGTH = 16, LOCK_TRIES = 8 };

static struct {
    pthread_mutex_t lock;
    const char *token;
    table folders;
    string_list locks;
    staged_file *first, *last;
    uint64_t count;
} staging = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void remove_leftovers(void)
{
    for (const staged_file *file = staging.first; file; file = file->next)
        unlink(file->temporary);
    for (size_t i = 0; i < staging.locks.count; i++)
        unlink(staging.locks.items[i]);
    staging.first = staging.last = NULL;
    staging.locks.count = 0;
    staging.folders = (table){0};
}

/* Keeps the lock, so that no thread stages another file. It waits for a commit to finish, but not
 * for ever: the holder may be a thread that is failing too. */
static void abandon(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    pthread_mutex_timedlock(&staging.lock, &deadline);
    remove_leftovers();
}

static bool is_abandoned(const char *lock_path)
{
    const int descriptor = open(lock_path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT;
    const bool is_free = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    if (is_free)
        unlink(lock_path);
    close(descriptor);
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
            unlink(path_join(folder, name));
    }
}

/* The descriptor stays open as long as the process lives. */
static bool take_lock(const char *path)
{
    /* One descriptor serves thousands of folders, where they are on one file system. */
    if (staging.locks.count && link(staging.locks.items[0], path) == 0)
        return true;
    for (int32_t tries = 0; tries < LOCK_TRIES; tries++) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return errno == EEXIST;
        /* Where locks do not work nobody else gets one either, and so nobody sweeps. */
        flock(descriptor, LOCK_EX);
        if (is_file(path))
            return true;
        close(descriptor); /* another run swept it before it was locked */
    }
    return false;
}

static bool enter_folder(const char *folder)
{
    if (table_get(&staging.folders, folder))
        return true;
    if (!staging.token) {
        uint64_t random = (uint64_t)time(NULL) << 32 | (uint64_t)getpid();
        (void)!getrandom(&random, sizeof random, GRND_NONBLOCK);
        staging.token = format(PREFIX "%016" PRIx64, random);
        on_abort(abandon);
    }
    const char *lock_path = path_join(folder, format("%s.lock", staging.token));
    /* Room first: running out of memory must not leave the lock behind. */
    APPEND(staging.locks, lock_path);
    staging.locks.count--;
    if (!make_folders(folder) || !take_lock(lock_path))
        return false;
    staging.locks.count++;
    table_add(&staging.folders, folder, &staging);
    sweep(folder);
    return true;
}

staged_file *stage_file(const char *target, int *descriptor)
{
    const char *folder = path_folder(target);
    staged_file *file = NEW(staged_file);
    *descriptor = -1;
    pthread_mutex_lock(&staging.lock);
    if (enter_folder(folder)) {
        *file = (staged_file){
            .target = target,
            .temporary =
                path_join(folder, format("%s-%" PRIu64 ".tmp", staging.token, staging.count++))};
        *(staging.last ? &staging.last->next : &staging.first) = file;
        staging.last = file;
        *descriptor = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    const int cause = errno;
    pthread_mutex_unlock(&staging.lock);
    errno = cause;
    return *descriptor < 0 ? NULL : file;
}

static bool have_same_bytes(int a, int b)
{
    struct stat status_a, status_b;
    if (fstat(a, &status_a) != 0 || fstat(b, &status_b) != 0 ||
        status_a.st_size != status_b.st_size)
        return false;
    char bytes_a[32 << 10], bytes_b[sizeof bytes_a];
    for (int64_t at = 0, count; at < status_a.st_size; at += count) {
        count = read_at(a, bytes_a, sizeof bytes_a, at);
        if (count <= 0 || read_at(b, bytes_b, sizeof bytes_b, at) != count ||
            memcmp(bytes_a, bytes_b, (size_t)count) != 0)
            return false;
    }
    return true;
}

bool finish_staged_file(staged_file *file, int descriptor)
{
    const int old = open(file->target, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    file->is_unchanged = old >= 0 && have_same_bytes(descriptor, old);
    if (old >= 0)
        close(old);
    return close(descriptor) == 0;
}

void stage_text(const char *target, const text *contents)
{
    struct stat status;
    if (stat(target, &status) == 0 && !S_ISREG(status.st_mode))
        die(EXIT_FAILED, "cannot write %s: it is %s", target,
            S_ISDIR(status.st_mode) ? "a folder" : "no regular file");
    int descriptor;
    staged_file *file = stage_file(path_resolved(target), &descriptor);
    if (!file || !write_at(descriptor, contents->bytes, contents->length, 0) ||
        !finish_staged_file(file, descriptor))
        die(EXIT_FAILED, "cannot write %s: %s", target, strerror(errno));
}

void commit_staged_files(void)
{
    pthread_mutex_lock(&staging.lock);
    for (; staging.first; staging.first = staging.first->next) {
        const staged_file *file = staging.first;
        if (file->is_unchanged) {
            unlink(file->temporary);
        } else if (rename(file->temporary, file->target) != 0) {
            const int cause = errno;
            pthread_mutex_unlock(&staging.lock);
            die(EXIT_FAILED, "cannot replace %s: %s", file->target, strerror(cause));
        }
    }
    remove_leftovers();
    pthread_mutex_unlock(&staging.lock);
}

int open_nameless_file(const char *folder)
{
    int descriptor;
    staged_file *file = stage_file(path_join(folder, "spill"), &descriptor);
    if (!file)
        die(EXIT_FAILED, "cannot write in %s: %s", folder, strerror(errno));
    unlink(file->temporary);
    file->is_unchanged = true;
    return descriptor;
}

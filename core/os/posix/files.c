#include "os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

_Static_assert(OS_PATH_SIZE >= PATH_MAX, "realpath fills PATH_MAX bytes");

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* Darwin refuses a transfer of 2 GiB, where Linux cuts it short. */
static size_t at_most_a_transfer(size_t count)
{
    const size_t largest = 1 << 30;
    return count < largest ? count : largest;
}

size_t os_root_length(const char *path)
{
    return path[0] == '/';
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void os_use_slashes(char *path)
{
    (void)path;
}

const char *os_check_name(const char *name)
{
    (void)name;
    return NULL;
}

os_file os_open(const char *path, os_open_mode mode)
{
    static const int flags[] = {[OS_READ] = O_RDONLY | O_NONBLOCK,
                                [OS_READ_ANY] = O_RDONLY,
                                [OS_UPDATE] = O_RDWR,
                                [OS_CREATE_NEW] = O_RDWR | O_CREAT | O_EXCL};
    return open(path, flags[mode] | O_CLOEXEC, 0666);
}

bool os_close(os_file file)
{
    return close(file) == 0;
}

int64_t os_read(os_file file, void *into, size_t count)
{
    ssize_t got;
    while ((got = read(file, into, at_most_a_transfer(count))) < 0 && errno == EINTR)
        continue;
    return got;
}

int64_t os_read_at(os_file file, void *into, size_t count, int64_t offset)
{
    size_t done = 0;
    while (done < count) {
        const ssize_t got = pread(file, (char *)into + done, at_most_a_transfer(count - done),
                                  offset + (int64_t)done);
        if (got < 0 && errno != EINTR)
            return -1;
        if (got == 0)
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

bool os_write(os_file file, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t put =
            write(file, (const char *)bytes + done, at_most_a_transfer(count - done));
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

bool os_write_at(os_file file, const void *bytes, size_t count, int64_t offset)
{
    for (size_t done = 0; done < count;) {
        const ssize_t put = pwrite(file, (const char *)bytes + done,
                                   at_most_a_transfer(count - done), offset + (int64_t)done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

static int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static os_status converted(const struct stat *status)
{
    return (os_status){.kind = S_ISREG(status->st_mode)   ? OS_REGULAR
                               : S_ISDIR(status->st_mode) ? OS_FOLDER
                                                          : OS_SPECIAL,
                       .size = status->st_size,
                       .written_at = nanoseconds_of(status->st_mtim),
                       .changed_at = nanoseconds_of(status->st_ctim),
                       .identity = (uint64_t)status->st_dev << 48 ^ status->st_ino};
}

os_status os_status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? converted(&status) : (os_status){0};
}

os_status os_status_of_open(os_file file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? converted(&status) : (os_status){0};
}

bool os_touch(os_file file)
{
    return futimens(file, NULL) == 0;
}

void os_share_like(os_file file, const char *folder)
{
    struct stat status;
    if (stat(folder, &status) == 0)
        fchmod(file, status.st_mode & 0666);
}

void os_permit_like(os_file file, const char *other)
{
    struct stat status;
    if (stat(other, &status) != 0)
        return;
    const bool has_group = fchown(file, status.st_uid, status.st_gid) == 0 ||
                           fchown(file, (uid_t)-1, status.st_gid) == 0;
    /* Another group gets no more than everybody has. */
    const mode_t mode = status.st_mode & 0777, for_all = (mode_t)((mode & S_IRWXO) << 3);
    fchmod(file, has_group ? mode : mode & (~(mode_t)S_IRWXG | for_all));
#ifdef __linux__
    static const char access_list[] = "system.posix_acl_access";
    char list[4096];
    const ssize_t size = getxattr(other, access_list, list, sizeof list);
    if (size > 0 && has_group)
        fsetxattr(file, access_list, list, (size_t)size, 0);
    else
        fremovexattr(file, access_list);
#endif
}

bool os_sync(os_file file)
{
    return fsync(file) == 0 || errno == EINVAL;
}

bool os_lock(os_file file, bool waits)
{
    return flock(file, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

bool os_is_replaceable(const char *path)
{
    (void)path;
    return true;
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool os_link(const char *from, const char *to)
{
    return link(from, to) == 0;
}

bool os_remove(const char *path)
{
    return unlink(path) == 0 || rmdir(path) == 0;
}

bool os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool os_list_folder(const char *path, bool (*each)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !each(context, entry->d_name))
            break;
    closedir(folder);
    return true;
}

bool os_real_path(const char *path, char into[OS_PATH_SIZE])
{
    return realpath(path, into) != NULL;
}

bool os_read_link(const char *path, char into[OS_PATH_SIZE])
{
    const ssize_t length = readlink(path, into, OS_PATH_SIZE - 1);
    into[length > 0 ? length : 0] = '\0';
    return length > 0;
}

const char *os_temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && os_status_of(chosen).kind == OS_FOLDER ? chosen : "/tmp";
}

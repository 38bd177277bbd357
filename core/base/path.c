#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

const char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || same(folder, "."))
        return name;
    return format("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : copy_bytes(path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *resolve(const char *path, int32_t links_left)
{
    char found[PATH_MAX];
    if (realpath(path, found))
        return format("%s", found);
    const char *folder = path_folder(path), *name = path_name(path);
    if (same(folder, path) || strlen(path) >= PATH_MAX)
        return path;
    const ssize_t length = links_left ? readlink(path, found, sizeof found) : -1;
    if (length > 0)
        return resolve(path_join(folder, copy_bytes(found, (size_t)length)), links_left - 1);
    folder = resolve(folder, links_left);
    if (same(name, ".."))
        return path_folder(folder);
    return !*name || same(name, ".") ? folder : path_join(folder, name);
}

const char *path_resolved(const char *path)
{
    return resolve(path, MOST_LINKS);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folders(const char *path)
{
    if (is_folder(path))
        return true;
    const char *parent = path_folder(path);
    if (errno == ENOENT && !same(parent, path) && !make_folders(parent))
        return false;
    if (mkdir(path, 0777) == 0)
        return true;
    const int cause = errno == EEXIST ? ENOTDIR : errno;
    const bool made_by_another = is_folder(path);
    errno = cause;
    return made_by_another;
}

string_list list_folder(const char *path)
{
    string_list names = {0};
    DIR *folder = opendir(path);
    if (!folder && errno == ENOMEM)
        die(EXIT_FAILED, "out of memory");
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
            APPEND(names, format("%s", entry->d_name));
    closedir(folder);
    sort_strings(&names);
    return names;
}

bool read_file(const char *path, size_t limit, text *into)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool too_long = fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit;
    char buffer[16 << 10];
    ssize_t count = 0;
    while (!too_long && (count = read(descriptor, buffer, sizeof buffer)) > 0) {
        text_add_bytes(into, buffer, (size_t)count);
        too_long = into->length > limit;
    }
    const int cause = too_long ? EFBIG : errno;
    close(descriptor);
    errno = cause;
    return !too_long && count == 0;
}

int64_t read_at(int descriptor, void *into, size_t count, int64_t offset)
{
    size_t done = 0;
    while (done < count) {
        const ssize_t got =
            pread(descriptor, (char *)into + done, count - done, offset + (int64_t)done);
        if (got < 0 && errno != EINTR)
            return -1;
        if (got == 0)
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

bool write_at(int descriptor, const void *bytes, size_t count, int64_t offset)
{
    for (size_t done = 0; done < count;) {
        const ssize_t put =
            pwrite(descriptor, (const char *)bytes + done, count - done, offset + (int64_t)done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

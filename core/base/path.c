#include "base/path.h"

#include <errno.h>

enum { MOST_LINKS = 40 };

const char *path_join(const char *folder, const char *name)
{
    if (os_is_absolute(name) || same(folder, "."))
        return name;
    const bool has_separator = *folder && !*path_name(folder);
    return format("%s%s%s", folder, has_separator ? "" : "/", name);
}

const char *path_folder(const char *path)
{
    const size_t root = os_root_length(path), before = (size_t)(path_name(path) - path);
    return before ? copy_bytes(path, before > root ? before - 1 : root) : ".";
}

const char *path_name(const char *path)
{
    const char *start = path + os_root_length(path), *name = start + strlen(start);
    while (name > start && !strchr(OS_SEPARATORS, name[-1]))
        name--;
    return name;
}

const char *with_slashes(const char *path)
{
    char *copy = memcpy(NEW_ARRAY(char, strlen(path) + 1), path, strlen(path) + 1);
    os_use_slashes(copy);
    return copy;
}

const char *path_key(const char *path)
{
    char room[OS_PATH_SIZE];
    const char *folded = os_folded_path(path, room);
    return folded == path ? path : format("%s", folded);
}

static const char *resolve(const char *path, int32_t links_left)
{
    char found[OS_PATH_SIZE];
    if (os_real_path(path, found))
        return format("%s", found);
    const char *folder = path_folder(path), *name = path_name(path);
    if (same(folder, path) || strlen(path) >= OS_PATH_SIZE)
        return path;
    if (links_left && os_read_link(path, found))
        return resolve(path_join(folder, format("%s", found)), links_left - 1);
    folder = resolve(folder, links_left);
    if (same(name, ".."))
        return path_folder(folder);
    return !*name || same(name, ".") ? folder : path_join(folder, name);
}

const char *path_resolved(const char *path)
{
    return resolve(path, MOST_LINKS);
}

const char *working_folder(char into[OS_PATH_SIZE])
{
    return os_real_path(".", into) ? into : memcpy(into, ".", sizeof ".");
}

const char *path_given_in(const char *then, const char *now, const char *name)
{
    return same(then, now) ? name : same(name, ".") ? then : path_join(then, name);
}

bool is_file(const char *path)
{
    const os_file_kind kind = os_status_of(path).kind;
    return kind == OS_REGULAR || kind == OS_SPECIAL;
}

bool is_folder(const char *path)
{
    return os_status_of(path).kind == OS_FOLDER;
}

bool make_folders(const char *path)
{
    if (is_folder(path))
        return true;
    const bool lacks_parent = errno == ENOENT;
    const char *parent = path_folder(path);
    if (lacks_parent && !same(parent, path) && !make_folders(parent))
        return false;
    if (os_make_folder(path))
        return true;
    const int cause = errno == EEXIST ? ENOTDIR : errno;
    const bool made_by_another = is_folder(path);
    errno = cause;
    return made_by_another;
}

typedef struct {
    string_list names;
    const char *next;
} listing;

static void add_next_name(void *context)
{
    listing *all = context;
    APPEND(all->names, format("%s", all->next));
}

/* The folder must be closed before a failure unwinds further. */
static bool try_to_add_name(void *context, const char *name)
{
    ((listing *)context)->next = name;
    return catch_in(current_frame(), add_next_name, context);
}

string_list list_folder(const char *path)
{
    listing all = {0};
    if (!os_list_folder(path, try_to_add_name, &all) && errno == ENOMEM)
        die_for_memory();
    checkpoint();
    sort_strings(&all.names);
    return all.names;
}

static void close_file(void *file)
{
    const int cause = errno;
    os_close(*(const os_file *)file);
    errno = cause;
}

bool read_file(const char *path, size_t limit, text *into)
{
    os_file file = os_open(path, OS_READ_ANY);
    if (file == OS_NO_FILE)
        return false;
    oro_cleanup closing = {close_file, &file, NULL};
    defer(&closing);
    bool too_long = (size_t)os_status_of_open(file).size > limit;
    char buffer[16 << 10];
    int64_t count = 0;
    while (!too_long && (count = os_read(file, buffer, sizeof buffer)) > 0) {
        text_add_bytes(into, buffer, (size_t)count);
        too_long = into->length > limit;
    }
    if (too_long)
        errno = EFBIG;
    undo(&closing);
    return !too_long && count == 0;
}

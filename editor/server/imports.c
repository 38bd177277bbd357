/* Files that are dropped on the page. Each comes in pieces, and takes its name after the last. */
#include "server.h"

#include "base/path.h"

#include <errno.h>

#define LARGEST_IMPORT 0x1p40

static const char *plain_name(const char *name)
{
    const char *fault = !*name || *name == '.' || strpbrk(name, "/\\")
                            ? "it must not start with a dot, or hold a slash"
                            : os_check_name(name);
    if (fault)
        die(OROGRAPH_MISUSE, "a file cannot be called \"%s\" here: %s", name, fault);
    return name;
}

/* The graph's folder, or one directly within it. */
static const char *folder_for(const request *asked)
{
    const char *within = text_field(asked->fields, "within");
    if (!*within)
        return asked->to->folder;
    const char *folder = path_join(asked->to->folder, plain_name(within));
    os_make_folder(folder);
    return is_folder(folder) && same(path_resolved(folder), folder) ? folder : NULL;
}

static bool holds_piece(const char *path, const request *asked, int64_t offset, int64_t size)
{
    char *held = NEW_ARRAY(char, asked->length + 1);
    const os_file file = os_open(path, OS_READ);
    if (file == OS_NO_FILE)
        return false;
    const bool is_same = os_status_of_open(file).size == size &&
                         os_read_at(file, held, asked->length, offset) == (int64_t)asked->length &&
                         memcmp(held, asked->bytes, asked->length) == 0;
    os_close(file);
    return is_same;
}

static void write_piece(const char *path, const request *asked, int64_t offset, int64_t size)
{
    const char *part = path_join(path_folder(path), format(".%s.part", path_name(path)));
    const bool is_last = offset + (int64_t)asked->length == size;
    if (!offset)
        os_remove(part);
    else if (!same(path_resolved(part), part) || os_status_of(part).size != offset)
        die(OROGRAPH_FAILED, "a piece of %s is missing; drop it again", path_name(path));
    const os_file file = os_open(part, offset ? OS_UPDATE : OS_CREATE_NEW);
    bool is_written = file != OS_NO_FILE &&
                      os_write_at(file, asked->bytes, asked->length, offset) &&
                      (!is_last || os_sync(file));
    is_written = file != OS_NO_FILE && os_close(file) && is_written;
    if (is_written && (!is_last || os_rename(part, path)))
        return;
    const char *cause = strerror(errno);
    os_remove(part);
    die(OROGRAPH_FAILED, "cannot write %s: %s", path, cause);
}

/* No file is replaced. One that is there already with the same bytes is no conflict. */
void store_piece(const request *asked, reply *answer)
{
    const double offset = number_field(asked->fields, "offset"),
                 size = number_field(asked->fields, "size");
    if (offset < 0 || offset + (double)asked->length > size || size > LARGEST_IMPORT)
        die(OROGRAPH_MISUSE, "a piece must lie within its file, which has at most 1 TiB");
    const char *name = plain_name(text_field(asked->fields, "name")), *folder = folder_for(asked);
    const char *path = folder ? path_join(folder, name) : NULL;
    if (path && os_status_of(path).kind == OS_ABSENT) {
        write_piece(path, asked, (int64_t)offset, (int64_t)size);
    } else if (!path || !holds_piece(path, asked, (int64_t)offset, (int64_t)size)) {
        json_object_set_new(answer->fields, "isConflict", json_true());
        refuse(answer, "there is already another file %s", name);
    }
}

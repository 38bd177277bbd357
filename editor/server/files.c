/* Loading and saving graph files. A file's version is a hash of its bytes, or "" if it is absent.
 */
#include "server.h"

#include "base/path.h"
#include "base/staging.h"

#include <errno.h>
#include <inttypes.h>
#include <orograph/kit/text.h>
#include <xxhash.h>

/* Comparing a version and replacing the file are one step. */
static pthread_mutex_t saving = PTHREAD_MUTEX_INITIALIZER;

bool append_file(reply *answer, const char *path)
{
    const os_file file = os_open(path, OS_READ);
    if (file == OS_NO_FILE)
        return false;
    const os_status status = os_status_of_open(file);
    errno = status.kind != OS_REGULAR ? EINVAL : status.size > LARGEST_REQUEST ? EFBIG : 0;
    void *room = errno ? NULL : extend_reply(answer, (size_t)status.size);
    const bool is_read = room && os_read_at(file, room, (size_t)status.size, 0) == status.size;
    const int cause = errno;
    os_close(file);
    errno = cause;
    return is_read;
}

static bool has_graph_ending(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && same_but_for_case(dot, ".xml");
}

static bool note_graph(void *names, const char *name)
{
    if (name[0] != '.' && has_graph_ending(name))
        json_array_append_new(names, json_of_text(name));
    return true;
}

static bool note_other(void *names, const char *name)
{
    if (name[0] != '.' && strchr(name, '.') && !has_graph_ending(name))
        json_array_append_new(names, json_of_text(name));
    return true;
}

/* What a file's field offers: all in the graph's folder but graphs. */
void list_files(const request *asked, reply *answer)
{
    json_t *names = json_array();
    os_list_folder(asked->to->folder, note_other, names);
    json_object_set_new(answer->fields, "names", names);
}

json_t *graphs_in(const char *folder)
{
    json_t *names = json_array();
    os_list_folder(folder, note_graph, names);
    return names;
}

/* The opened file counts, whatever its ending. */
static bool is_graph_file(const server *self, const char *path)
{
    return has_graph_ending(path) || strcmp(path, text_field(self->settings, "realFile")) == 0;
}

static bool may_save(const server *self, const char *real)
{
    const size_t length = strlen(self->folder) - (self->folder[strlen(self->folder) - 1] == '/');
    const bool is_within = strncmp(real, self->folder, length) == 0 && real[length] == '/' &&
                           !strstr(real + length, "..\\") && !strstr(real + length, "/../");
    return (is_within && has_graph_ending(real)) ||
           strcmp(real, text_field(self->settings, "realFile")) == 0;
}

const char *path_for_saving(const request *asked)
{
    const char *path = text_field(asked->fields, "path"), *real = path_resolved(path);
    if (!may_save(asked->to, real))
        die(OROGRAPH_MISUSE, "cannot save %s: the editor saves only graph files within %s", path,
            asked->to->folder);
    if (!is_folder(path_folder(real)))
        die(OROGRAPH_FAILED, "there is no folder %s", path_folder(real));
    return real;
}

static const char *version_of(const char *bytes, size_t length)
{
    return format("%0*" PRIx64, VERSION_DIGITS, (uint64_t)XXH3_64bits(bytes, length));
}

/* The encoding is null unless the bytes are Unicode. */
json_t *describe_text(const reply *answer, size_t start)
{
    const size_t length = answer->length - start;
    const char *bytes = length ? answer->bytes + start : "", *name = text_encoding(bytes, length);
    char *decoded = NEW_ARRAY(char, text_room(length));
    const bool is_unicode =
        text_decode(name, bytes, length, decoded, &(size_t){0}) == (int64_t)length;
    return json_pack("{sI ss?}", "length", (json_int_t)length, "encoding",
                     is_unicode ? name : NULL);
}

/* Where a <use> would find it, or else where it would be made. */
static const char *path_for_loading(const request *asked)
{
    const char *name = text_field(asked->fields, "name"),
               *folder = text_field(asked->fields, "folder");
    oro_cleanup held;
    hold_lock(&context_lock, &held);
    const char *found = orograph_find_graph(asked->to->context, name, folder);
    const char *path = found ? format("%s", found) : path_join(folder, name);
    undo(&held);
    return path;
}

/* Sends the file's bytes, and then its drafts'. */
void load_file(const request *asked, reply *answer)
{
    const char *path = path_for_loading(asked), *real = path_resolved(path);
    if (!is_graph_file(asked->to, real))
        die(OROGRAPH_MISUSE, "%s is no graph file", path);
    const bool exists = os_status_of(real).kind != OS_ABSENT,
               is_editable = may_save(asked->to, real);
    if (exists && !append_file(answer, real))
        die(OROGRAPH_FAILED, "cannot read %s: %s", path, strerror(errno));
    json_object_update_new(answer->fields, describe_text(answer, 0));
    json_object_update_new(answer->fields,
                           json_pack("{so ss sb}", "path", json_of_text(path), "version",
                                     exists ? version_of(answer->bytes, answer->length) : "",
                                     "isEditable", is_editable));
    json_object_set_new(answer->fields, "drafts",
                        is_editable ? append_drafts(answer, real) : json_array());
}

/* Renaming would replace a file that its owner or a version control has made read-only. */
static bool is_writable(const char *real)
{
    const os_file file = os_open(real, OS_UPDATE);
    return file != OS_NO_FILE && os_close(file);
}

/* Only over the version that the request names. */
void save_file(const request *asked, reply *answer)
{
    const char *real = path_for_saving(asked), *saved = version_of(asked->bytes, asked->length);
    oro_cleanup held;
    hold_lock(&saving, &held);
    text old = {0};
    const bool exists = os_status_of(real).kind != OS_ABSENT;
    if (exists && (!is_file(real) || !read_file(real, LARGEST_REQUEST, &old)))
        die(OROGRAPH_FAILED, "cannot read %s: %s", real, strerror(is_file(real) ? errno : EINVAL));
    const char *found = exists ? version_of(old.bytes, old.length) : "";
    if (!same(found, text_field(asked->fields, "version"))) {
        json_object_set_new(answer->fields, "isConflict", json_true());
        die(OROGRAPH_FAILED, "%s was changed from outside", real);
    }
    if ((exists && !is_writable(real)) ||
        (!same(found, saved) && !replace_file(real, asked->bytes, asked->length, NULL)))
        die(OROGRAPH_FAILED, "cannot write %s: %s", real, strerror(errno));
    remove_drafts(asked, real, "");
    json_object_set_new(answer->fields, "version", json_string(saved));
    undo(&held);
}

/* For each file a text that changes when the file does; and the last crash. */
void stamp_files(const request *asked, reply *answer)
{
    const json_t *paths = json_object_get(asked->fields, "paths");
    json_t *stamps = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        const os_status status = os_status_of(path ? path : "");
        json_array_append_new(stamps, json_sprintf("%" PRId64 " %" PRId64 " %" PRIu64, status.size,
                                                   status.changed_at, status.identity));
    }
    json_object_set_new(answer->fields, "stamps", stamps);
    json_object_set_new(answer->fields, "crash",
                        json_deep_copy(json_object_get(asked->to->settings, "crash")));
}

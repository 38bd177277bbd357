/* Loading and saving graph files. A file's version is a hash of its bytes, or "" if it is absent.
 * Unsaved text waits beside its file as a draft, .NAME.unsaved. */
#include "server.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { VERSION_SIZE = 17, NAME_ROOM = OS_PATH_SIZE + 64 };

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
    return dot && strlen(dot) == 4 && tolower((unsigned char)dot[1]) == 'x' &&
           tolower((unsigned char)dot[2]) == 'm' && tolower((unsigned char)dot[3]) == 'l';
}

static bool note_graph(void *names, const char *name)
{
    if (name[0] != '.' && has_graph_ending(name))
        json_array_append_new(names, json_of_text(name));
    return true;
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

/* The absolute name without links, also of a file that does not exist yet in a folder that does. */
static bool resolve(const char *path, char into[NAME_ROOM])
{
    const char *name = strrchr(path, '/');
    if (os_real_path(path, into))
        return true;
    if (!name || strlen(path) >= OS_PATH_SIZE)
        return false;
    char folder[OS_PATH_SIZE], real[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)(name - path + 1), path);
    return os_real_path(folder, real) &&
           snprintf(into, NAME_ROOM, "%s%s", real, name + (real[strlen(real) - 1] == '/')) <
               OS_PATH_SIZE;
}

static bool may_save(const server *self, const char *real)
{
    const size_t length = strlen(self->folder) - (self->folder[strlen(self->folder) - 1] == '/');
    const bool is_within = strncmp(real, self->folder, length) == 0 && real[length] == '/' &&
                           !strstr(real + length, "..\\");
    return (is_within && has_graph_ending(real)) ||
           strcmp(real, text_field(self->settings, "realFile")) == 0;
}

static bool resolve_for_saving(const request *asked, reply *answer, char real[NAME_ROOM])
{
    const char *path = text_field(asked->fields, "path");
    if (resolve(path, real) && may_save(asked->to, real))
        return true;
    refuse(answer, "cannot save %s: the editor saves only graph files within %s", path,
           asked->to->folder);
    return false;
}

/* A hidden name beside a resolved one. */
static const char *name_beside(const char *real, const char *ending, char into[NAME_ROOM])
{
    const char *name = strrchr(real, '/') + 1;
    snprintf(into, NAME_ROOM, "%.*s.%s.%s", (int)(name - real), real, name, ending);
    return into;
}

static const char *version_of(const char *bytes, size_t length, char into[VERSION_SIZE])
{
    snprintf(into, VERSION_SIZE, "%016" PRIx64, (uint64_t)XXH3_64bits(bytes, length));
    return into;
}

/* A whole new file takes the old one's name, or nothing changes. */
static bool replace_file(const char *real, const request *asked, reply *answer)
{
    char ending[32], temporary[NAME_ROOM];
    snprintf(ending, sizeof ending, "%016" PRIx64 ".tmp", os_unique_number());
    const os_file file = os_open(name_beside(real, ending, temporary), OS_CREATE_NEW);
    const bool is_written = file != OS_NO_FILE && os_write_at(file, asked->bytes, asked->length, 0);
    const int cause = errno;
    if (file != OS_NO_FILE && os_close(file) && is_written && os_rename(temporary, real))
        return true;
    refuse(answer, "cannot write %s: %s", real, strerror(is_written ? errno : cause));
    os_remove(temporary);
    return false;
}

/* As <use> does: beside the file that names it, in the include folders, and in the library. */
static void find_graph(const request *asked, char into[NAME_ROOM])
{
    const char *name = text_field(asked->fields, "name"),
               *own = text_field(asked->fields, "folder");
    const json_t *includes = json_object_get(asked->to->settings, "includes");
    const size_t count = json_array_size(includes);
    if (os_is_absolute(name)) {
        snprintf(into, NAME_ROOM, "%s", name);
        return;
    }
    for (size_t i = 0; i <= count + 1; i++) {
        const char *folder = i == 0      ? own
                             : i > count ? text_field(asked->to->catalog, "library")
                                         : json_string_value(json_array_get(includes, i - 1));
        snprintf(into, NAME_ROOM, "%s/%s", folder, name);
        if (os_status_of(into).kind == OS_REGULAR)
            return;
    }
    snprintf(into, NAME_ROOM, "%s/%s", own, name);
}

/* Sends the file's bytes, and then its draft's. */
void load_file(const request *asked, reply *answer)
{
    char path[NAME_ROOM], real[NAME_ROOM], draft[NAME_ROOM], version[VERSION_SIZE] = "";
    find_graph(asked, path);
    if (!resolve(path, real) || !is_graph_file(asked->to, real)) {
        refuse(answer, "%s is no graph file", path);
        return;
    }
    const os_status status = os_status_of(real);
    if (status.kind != OS_ABSENT && !append_file(answer, real)) {
        refuse(answer, "cannot read %s: %s", path, strerror(errno));
        return;
    }
    if (status.kind != OS_ABSENT)
        version_of(answer->bytes, answer->length, version);
    const size_t length = answer->length;
    const bool is_editable = may_save(asked->to, real);
    const bool has_draft = is_editable && append_file(answer, name_beside(real, "unsaved", draft));
    json_object_update_new(
        answer->fields,
        json_pack("{so ss sI sb sb sb}", "path", json_of_text(path), "version", version, "length",
                  (json_int_t)length, "isEditable", is_editable, "hasDraft", has_draft,
                  "isDraftOlder", has_draft && os_status_of(draft).written_at < status.written_at));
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
    char real[NAME_ROOM], draft[NAME_ROOM], found[VERSION_SIZE] = "", saved[VERSION_SIZE];
    if (!resolve_for_saving(asked, answer, real))
        return;
    pthread_mutex_lock(&saving);
    reply old = {0};
    const bool exists = os_status_of(real).kind != OS_ABSENT;
    const bool is_read = exists && append_file(&old, real);
    if (is_read)
        version_of(old.bytes, old.length, found);
    version_of(asked->bytes, asked->length, saved);
    if (exists && !is_read) {
        refuse(answer, "cannot read %s: %s", real, strerror(errno));
    } else if (strcmp(found, text_field(asked->fields, "version")) != 0) {
        refuse(answer, "%s was changed from outside", real);
        json_object_set_new(answer->fields, "isConflict", json_true());
    } else if (exists && !is_writable(real)) {
        refuse(answer, "cannot write %s: %s", real, strerror(errno));
    } else if (strcmp(found, saved) == 0 || replace_file(real, asked, answer)) {
        os_remove(name_beside(real, "unsaved", draft));
        json_object_set_new(answer->fields, "version", json_string(saved));
    }
    free(old.bytes);
    pthread_mutex_unlock(&saving);
}

void save_draft(const request *asked, reply *answer)
{
    char real[NAME_ROOM], draft[NAME_ROOM];
    if (!resolve_for_saving(asked, answer, real))
        return;
    name_beside(real, "unsaved", draft);
    if (json_is_true(json_object_get(asked->fields, "discards")))
        os_remove(draft);
    else if (replace_file(draft, asked, answer))
        json_object_set_new(answer->fields, "draft", json_of_text(draft));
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

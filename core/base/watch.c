/* Spares a graph that reads many files a look at each of them in every call. Their stamps are kept
 * until the system tells of any change among them, or a folder is no longer the same one. */
#include "base/inputs.h"
#include "base/path.h"
#include "base/sized.h"

/* Counting those that were sought in vain. Fewer take under a tenth of a millisecond. */
enum { FILES_WORTH_A_WATCH = 64 };

typedef struct {
    uint64_t identity; /* 0 if it is absent */
    bool is_watched;
} known_folder;

static void forget_stamps(file_watch *watch)
{
    watch->stamps = watch->folders = (table){0};
    arena_empty(&watch->memory);
    watch->era += watch->era > 0;
}

void change_supplier(input_files *inputs, const orograph_supplier *supplier)
{
    file_supply *supply = &inputs->supply;
    copy_sized(&supply->supplier, sizeof supply->supplier, supplier);
    supply->files = (table){0};
    arena_empty(&supply->memory);
    forget_stamps(&inputs->watch);
}

void end_input_files(input_files *inputs)
{
    change_supplier(inputs, NULL);
    if (inputs->watch.era)
        os_close(inputs->watch.system.events);
}

/* A folder above it may have been renamed, or a link on the way changed, of which there is no news.
 */
static bool has_other_folder(const file_watch *watch)
{
    for (size_t i = 0; i < watch->folders.room; i++) {
        const table_slot *slot = &watch->folders.slots[i];
        const known_folder *folder = slot->value;
        if (slot->key && os_status_of(slot->key).identity != folder->identity)
            return true;
    }
    return false;
}

uint64_t poll_input_files(void)
{
    input_files *inputs = current_frame()->call->inputs;
    if (!inputs)
        return 0;
    file_watch *watch = &inputs->watch;
    pthread_mutex_lock(&watch->lock);
    if (watch->era && (os_has_news(&watch->system) || has_other_folder(watch)))
        forget_stamps(watch);
    const uint64_t era = watch->era;
    pthread_mutex_unlock(&watch->lock);
    return era;
}

static bool watch_folder(file_watch *watch, const char *path)
{
    known_folder *folder = table_get(&watch->folders, path);
    if (!folder) {
        folder = NEW(known_folder);
        folder->identity = os_status_of(path).identity;
        folder->is_watched = !folder->identity || os_watch_path(&watch->system, path);
        table_add(&watch->folders, path, folder);
    }
    return folder->is_watched;
}

/* The file is watched too, since it may be written under another name. */
static bool watch_file(file_watch *watch, const char *path)
{
    char target[OS_PATH_SIZE];
    return watch_folder(watch, path_folder(path)) && !os_read_link(path, target) &&
           (os_status_of(path).kind == OS_ABSENT || os_watch_path(&watch->system, path));
}

/* The stamp that is kept of a file. It is blank at first, and has an era only if it is watched. */
static file_stamp *kept_stamp(file_watch *watch, const char *path)
{
    if (watch->may_start && watch->stamps.count >= FILES_WORTH_A_WATCH) {
        watch->may_start = false;
        forget_stamps(watch);
        watch->era = os_start_watch(&watch->system);
    }
    file_stamp *kept = table_get(&watch->stamps, path);
    if (kept || (!watch->may_start && !watch->era))
        return kept;
    arena *usual = use_arena(&watch->memory);
    kept = NEW(file_stamp);
    kept->era = watch->era && watch_file(watch, path) ? watch->era : 0;
    table_add(&watch->stamps, copy_bytes(path, strlen(path)), kept);
    use_arena(usual);
    return kept;
}

static file_stamp look_at(const char *path, bool is_exact)
{
    file_stamp stamp = stamp_file(path, is_exact);
    const supplied_file *supplied = stamp.exists ? NULL : find_supplied(path);
    if (supplied)
        stamp = (file_stamp){.path = path, .exists = true, .state = supplied->contents};
    stamp.is_input = true;
    stamp.is_supplied = supplied != NULL;
    return stamp;
}

file_stamp stamp_input_file(const char *path, bool is_exact)
{
    input_files *inputs = current_frame()->call->inputs;
    if (!inputs)
        return look_at(path, is_exact);
    oro_cleanup held;
    hold_lock(&inputs->watch.lock, &held);
    file_stamp *kept = kept_stamp(&inputs->watch, path);
    const uint64_t era = kept ? kept->era : 0;
    file_stamp stamp = era && kept->is_input ? *kept : look_at(path, is_exact || era);
    stamp.era = era;
    if (era)
        *kept = stamp;
    undo(&held);
    stamp.path = path;
    return stamp;
}

/* orograph run --watch. A child process does the runs, and its memory carries what an edit did not
 * touch. Another takes its place after a crash, or when a plugin has been rebuilt.
 *
 * The child tells its parent each file to watch, a line each. Empty lines find out whether the
 * parent still lives. */
#include "base/path.h"
#include "base/stamp.h"
#include "cli/child.h"
#include "cli/commands.h"
#include "os/program.h"

#include <errno.h>
#include <stdlib.h>

enum { POLL_NANOSECONDS = 100000000 };
#define CHILD_VARIABLE "OROGRAPH_WATCH_CHILD"

typedef struct {
    const options *given;
    orograph_context *context;
    orograph_graph *graph;
    os_file to_parent; /* none in the parent */
    arena names;
    string_list files;
    digest plugins; /* as they were when the context was opened */
} watcher;

/* Changes whenever one of the files does. `latest` gets the time of the last change. */
static digest state_of(const string_list *files, int64_t *latest)
{
    digest state = {0, 0};
    for (size_t i = 0; i < files->count; i++) {
        const file_stamp stamp = stamp_file(files->items[i], false);
        const int64_t changed_at = os_status_of(files->items[i]).changed_at;
        DIGEST_ADD(&state, stamp.state);
        *latest = changed_at > *latest ? changed_at : *latest;
    }
    return state;
}

static digest state_of_plugins(const watcher *own)
{
    arena passing = EMPTY_ARENA, *usual = use_arena(&passing);
    const char *variable = getenv("OROGRAPH_PLUGIN_PATH");
    string_list folders = split(variable ? variable : "", OS_PATH_LIST_SEPARATOR), modules = {0};
    for (size_t i = 0; i < own->given->plugin_folders.count; i++)
        APPEND(folders, own->given->plugin_folders.items[i]);
    if (own->context)
        APPEND(folders, orograph_own_folder(own->context, OROGRAPH_FOLDER_PLUGINS));
    for (size_t i = 0; i < folders.count; i++) {
        const string_list names = list_folder(folders.items[i]);
        for (size_t k = 0; k < names.count; k++)
            if (ends_with(names.items[k], OS_MODULE_ENDING))
                APPEND(modules, path_join(folders.items[i], names.items[k]));
    }
    const digest state = state_of(&modules, &(int64_t){0});
    use_arena(usual);
    arena_empty(&passing);
    return state;
}

/* False when a plugin has changed, or the parent has gone. */
static bool wait_for_change(const watcher *own, int64_t began)
{
    int64_t latest = 0;
    const digest seen = state_of(&own->files, &latest);
    /* The run may have read a file just before it was saved again. */
    bool has_changed = latest >= began && latest <= os_file_clock() + POLL_NANOSECONDS;
    for (bool was_changed = false; !was_changed;) {
        /* It waits once more after a change, since an editor may save in several steps. */
        was_changed = has_changed;
        os_sleep(POLL_NANOSECONDS);
        if (own->to_parent != OS_NO_FILE && !os_write(own->to_parent, "\n", 1))
            return false;
        has_changed |= !digests_match(seen, state_of(&own->files, &latest)) ||
                       !digests_match(own->plugins, state_of_plugins(own));
    }
    return digests_match(own->plugins, state_of_plugins(own));
}

static void watch_files(watcher *own, const char *const *paths)
{
    arena *usual = use_arena(&own->names);
    for (; *paths; paths++) {
        APPEND(own->files, format("%s", *paths));
        os_write(own->to_parent, format("%s\n", *paths), strlen(*paths) + 1);
    }
    use_arena(usual);
}

static void run_once(void *data)
{
    watcher *own = data;
    take_warning_count();
    arena_empty(&own->names);
    own->files = (string_list){0};
    watch_files(own, (const char *[]){own->given->words.items[0], NULL});
    require(orograph_set_text(own->graph, NULL, 0));
    const orograph_outline *outline;
    const orograph_status status = orograph_inspect(own->graph, &outline);
    if (outline) {
        watch_files(own, outline->inputs);
        watch_files(own, outline->absent);
    }
    require(status);
    run_graph(own->given, own->graph);
}

static void tell_outcome(bool has_succeeded, int64_t began)
{
    note("%s in %.1f s; watching for changes", has_succeeded ? "done" : "failed",
         (double)(os_file_clock() - began) / 1e9);
}

static void be_child(const options *given)
{
    watcher own = {.given = given, .to_parent = os_take_output(false), .names = EMPTY_ARENA};
    catch_interruptions();
    orograph_options chosen = context_options(given);
    chosen.memory_cache = 0;
    own.context = open_context(&chosen);
    heed_warnings(given, OROGRAPH_INVALID);
    own.graph = open_graph(own.context, given);
    own.plugins = state_of_plugins(&own);
    int64_t began;
    do {
        began = os_file_clock();
        tell_outcome(attempt_command(run_once, &own) == OROGRAPH_OK, began);
    } while (wait_for_change(&own, began));
    arena_empty(&own.names);
}

/* What the parent knows of a child's runs. */
typedef struct {
    watcher watching;
    table seen;
    int64_t began; /* the last run, which is when the child last named a file */
} follower;

static void hear_file(void *context, const char *path)
{
    follower *own = context;
    own->began = os_file_clock();
    if (table_get(&own->seen, path))
        return;
    const char *kept = format("%s", path);
    APPEND(own->watching.files, kept);
    table_add(&own->seen, kept, own);
}

static void outlive_child(void *data)
{
    const options *given = data;
    follower own = {.watching = {.given = given, .to_parent = OS_NO_FILE},
                    .began = os_file_clock()};
    own.watching.plugins = state_of_plugins(&own.watching);
    APPEND(own.watching.files, given->words.items[0]);
    if (run_child(program_path(), given->arguments, CHILD_VARIABLE "=1", hear_file, &own) ==
        OROGRAPH_OK)
        return;
    tell_outcome(false, own.began);
    wait_for_change(&own.watching, own.began + 1);
}

void watch_and_run(const options *given)
{
    if (getenv(CHILD_VARIABLE)) {
        be_child(given);
        return;
    }
    end_child_when_interrupted();
    for (;;)
        require(attempt_command(outlive_child, (void *)given));
}

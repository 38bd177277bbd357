#include "cli/session.h"

#include "base/log.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/jobserver.h"
#include "cli/workspace.h"
#include "os/program.h"

#include <errno.h>

static orograph_context *context;
static _Atomic(orograph_graph *) graph;
static staging staged = NOTHING_STAGED;

/* Whoever ends the process keeps it, so that the graph is not closed under another's hands. */
static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;

orograph_status attempt_command(void (*work)(void *data), void *data)
{
    const orograph_observer observer = console_observer();
    diagnostic_log log;
    log_start(&log, &observer);
    arena memory = EMPTY_ARENA;
    const orograph_status status = enter(&(call){.log = &log}, &memory, work, data);
    erase_progress();
    discard_staged_files(&staged);
    arena_empty(&memory);
    log_end(&log);
    return status == OROGRAPH_STOPPED ? OROGRAPH_FAILED : status;
}

void require(orograph_status status)
{
    erase_progress();
    if (status != OROGRAPH_OK)
        give_up(status);
}

static int32_t may_start_thread(void *user)
{
    (void)user;
    return jobserver_acquire();
}

static void on_thread_start(void *user)
{
    (void)user;
    catch_crashes();
}

orograph_options context_options(const options *given)
{
    orograph_observer *observer = NEW(orograph_observer);
    *observer = console_observer();
    string_list plugin_folders = given->plugin_folders, includes = given->includes;
    return (orograph_options){
        .size = sizeof(orograph_options),
        .threads = given->threads,
        .memory = given->memory,
        .memory_cache = -1,
        .cache_folder = given->cache,
        .cache_size = given->cache_size,
        .plugin_folders = TERMINATED(plugin_folders),
        .include_folders = TERMINATED(includes),
        .isa = given->isa,
        .block = given->block,
        .observer = observer,
        .may_start_thread = !given->threads && jobserver_is_advertised() ? may_start_thread : NULL,
        .thread_started = on_thread_start};
}

void adopt_context(orograph_context *opened, orograph_status status)
{
    if (!(context = opened))
        die_for_memory();
    require(status);
}

orograph_context *open_context(const orograph_options *chosen)
{
    orograph_context *opened;
    const orograph_status status = orograph_context_open(chosen, &opened);
    adopt_context(opened, status);
    return opened;
}

orograph_graph *open_graph(orograph_context *in, const options *given)
{
    graph = orograph_graph_open(in, given->words.items[0]);
    if (!graph)
        die_for_memory();
    for (size_t i = 0; i < given->defines.count; i++) {
        const char *define = given->defines.items[i], *equals = strchr(define, '=');
        require(orograph_set_param(graph, trimmed(copy_bytes(define, (size_t)(equals - define))),
                                   equals + 1));
    }
    string_list only = given->only;
    require(orograph_set_writers(graph, only.count ? TERMINATED(only) : NULL));
    require(orograph_set_seed(graph, given->seed));
    require(orograph_set_samples(graph, given->samples));
    return graph;
}

orograph_context *open_plain_context(const options *given)
{
    const orograph_options chosen = context_options(given);
    return open_context(&chosen);
}

orograph_graph *open_session(const options *given)
{
    return open_graph(open_plain_context(given), given);
}

staging *own_files(void)
{
    return &staged;
}

static void abandon_session(void)
{
    erase_progress();
    if (graph)
        orograph_abandon(graph);
    abandon_staged_files(&staged);
    remove_workspace();
    jobserver_release_all();
}

static void say(const char *words)
{
    os_write(OS_STANDARD_ERROR, words, strlen(words));
}

static void say_place(orograph_place at)
{
    char digits[16] = {0}, *start = &digits[sizeof digits - 1];
    for (int32_t line = at.line; line > 0; line /= 10)
        *--start = (char)('0' + line % 10);
    say(at.file);
    say(":");
    say(start);
}

/* The heap and stdio may be in any state here. */
static void report_crash(const char *cause)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_reported))
        os_sleep(INT32_MAX);
    erase_progress();
    orograph_activity culprit = {.size = sizeof culprit};
    orograph_thread_activity(&culprit);
    if (culprit.is_loading) {
        say(culprit.plugin);
        say(": error: the plugin crashed while loading");
    } else if (culprit.node) {
        say_place(culprit.place);
        say(": error: ");
        say(culprit.title);
        say(" crashed in ");
        say(culprit.plugin ? culprit.plugin : "orograph");
    } else {
        say("orograph: error: crashed");
    }
    say(" (");
    say(cause);
    say("); no output was changed\n");
    abandon_session();
    os_exit(OROGRAPH_FAILED);
}

void catch_crashes(void)
{
    os_catch_crashes(report_crash);
}

static void on_interruption(void)
{
    pthread_mutex_lock(&ending);
    abandon_session();
}

void catch_interruptions(void)
{
    if (!os_catch_interruptions(on_interruption))
        die(OROGRAPH_FAILED, "cannot start a thread: %s", strerror(errno));
}

void close_session(void)
{
    pthread_mutex_lock(&ending);
    orograph_graph_close(atomic_exchange(&graph, NULL));
    orograph_context_close(context);
    context = NULL;
    remove_workspace();
    jobserver_release_all();
    pthread_mutex_unlock(&ending);
}

const char *program_path(void)
{
    char path[OS_PATH_SIZE];
    if (!os_program_path(path))
        die(OROGRAPH_FAILED, "cannot tell where orograph is installed: %s", strerror(errno));
    return format("%s", path);
}

/* orograph run --watch. Each run is a child process, so no bad save can end the watching, and a
 * rebuilt plugin is loaded afresh. The cache carries what an edit did not touch. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/records.h"
#include "cli/workspace.h"

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 100000000 };

static sigset_t interruptions(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    return signals;
}

static void send_all(int answers, string_list files)
{
    for (size_t i = 0; i < files.count; i++)
        send_answer(answers, files.items[i]);
}

static void run_once(void *context, int answers)
{
    options *given = context;
    const sigset_t signals = interruptions();
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    const graph *loaded = open_graph(given);
    engine *run = engine_prepare(loaded, &given->run);
    send_all(answers, prerequisites_of(run));
    for (size_t i = 0; i < loaded->nodes.count; i++)
        send_all(answers, loaded->nodes.items[i]->files);
    send_all(answers, loaded->sought_files);
    close(answers);
    if (error_count())
        quit(EXIT_INVALID);
    run_engine(given, run);
}

/* Changes whenever one of the files does. `latest` gets the time of the last change. */
static digest state_of(const string_list *files, int64_t *latest)
{
    digest state = {0, 0};
    for (size_t i = 0; i < files->count; i++) {
        const int64_t changed = digest_add_file_state(&state, files->items[i]);
        *latest = changed > *latest ? changed : *latest;
    }
    return state;
}

/* The clock that file times come from. */
static int64_t file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Sleeps a little. A signal ends the child, if there is one, and then this process. */
static void pause_briefly(const child *running)
{
    const sigset_t signals = interruptions();
    const int number = sigtimedwait(&signals, NULL, &(struct timespec){0, POLL_NANOSECONDS});
    if (number < 0)
        return;
    if (running) {
        kill(running->id, SIGTERM);
        wait_for_child(running);
    }
    clean_up();
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    raise(number);
}

static void run_and_wait_for_change(options *given)
{
    const int64_t began = file_clock();
    child running = start_child(run_once, given);
    string_list files = split(read_answers(&running), "\n");
    APPEND(files, given->words.items[0]);
    int64_t latest = 0;
    const digest seen = state_of(&files, &latest);

    /* The child may have read a file just before it was saved again. */
    const bool is_stale = latest >= began && latest <= file_clock() + POLL_NANOSECONDS;

    int status = 0;
    while (waitpid(running.id, &status, WNOHANG) == 0)
        pause_briefly(&running);
    tell(NORMAL, "%s in %.1f s; watching for changes", status == 0 ? "done" : "failed",
         (double)(file_clock() - began) / 1e9);
    while (!is_stale && digests_match(seen, state_of(&files, &latest)))
        pause_briefly(NULL);
    /* An editor may save in several steps. */
    pause_briefly(NULL);
}

void watch_and_run(options *given)
{
    const sigset_t signals = interruptions();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    if (!given->run.cache)
        given->run.cache = make_workspace(given->run.out_folder ? given->run.out_folder : ".");
    given->run.caches_everything = true;
    for (;;)
        run_and_wait_for_change(given);
}

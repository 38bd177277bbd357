/* orograph plugin check. Only child processes load the plugin, so it cannot take the check down. */
#include "base/path.h"
#include "cli/check_plugin/trial.h"
#include "cli/commands.h"
#include "cli/workspace.h"
#include "os/program.h"
#include "plugin/module.h"

#include <errno.h>

typedef struct {
    int32_t status;
    const char *answer;
} outcome;

enum { SECONDS_BEFORE_A_WORD = 3, GLANCE_NANOSECONDS = 100000000 };

/* The line to print if the present trial takes long, or NULL. */
static _Atomic(const char *) awaited;

static void *tell_of_waits(void *nothing)
{
    const char *seen = NULL;
    for (int64_t glances = 0;; glances++, os_sleep(GLANCE_NANOSECONDS)) {
        const char *now = awaited;
        glances = now == seen ? glances : 0;
        seen = now;
        if (now && glances * GLANCE_NANOSECONDS == SECONDS_BEFORE_A_WORD * (int64_t)1000000000)
            os_write(OS_STANDARD_ERROR, now, strlen(now));
    }
    return nothing;
}

static const char *in_words(const trial *test)
{
    if (test->kind == TRIAL_TABLES)
        return "the plugin to load";
    if (test->kind == TRIAL_AUTHORS_GRAPH)
        return test->subject;
    if (test->kind == TRIAL_CANCELLED)
        return format("the example of %s to stop, now that it is cancelled", test->subject);
    return format("the example of %s%s, with %s on %d thread%s", test->subject,
                  test->is_askew ? " on an offset, oblong grid" : "", isa_name(test->set),
                  test->threads, test->threads > 1 ? "s" : "");
}

static outcome try_in_child(const options *given, trial test)
{
    os_child child;
    detail("trying %s", in_words(&test));
    if (!os_spawn(program_path(), given->arguments, variable_for(&test), &child))
        die(OROGRAPH_FAILED, "cannot start a process: %s", strerror(errno));
    awaited = format("waiting up to %d s for %s\n", LONGEST_TRIAL_SECONDS, in_words(&test));
    text all = {0};
    char bytes[4096];
    for (int64_t count; (count = os_read(child.output, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&all, bytes, (size_t)count);
    awaited = NULL;
    os_close(child.output);
    return (outcome){os_wait(&child), trimmed(text_string(&all))};
}

static const char *why_it_failed(const trial *test, outcome ended)
{
    const char *what = test->kind == TRIAL_AUTHORS_GRAPH ? "it"
                       : test->kind == TRIAL_WINDOWS     ? "read by window its example"
                       : test->is_askew                  ? "on an offset, oblong grid its example"
                                                         : "its example";
    if (ended.status == OS_OUT_OF_TIME)
        return format("%s does not finish in %d s", what, LONGEST_TRIAL_SECONDS);
    return *ended.answer ? format("%s fails:\n%s", what, ended.answer)
                         : format("%s ends the process", what);
}

/* NULL if a trial gives the expected hash. */
static const char *compare(const options *given, trial test, const char *expected, const char *what)
{
    const outcome ended = try_in_child(given, test);
    if (ended.status != 0)
        return why_it_failed(&test, ended);
    return same(ended.answer, expected)
               ? NULL
               : format("%sits results depend on %s",
                        test.is_askew ? "on an offset, oblong grid " : "", what);
}

static const char *find_fault_on_grid(const options *given, const trial plain)
{
    trial varied = plain;
    varied.kind = TRIAL_GUARDED;
    const outcome first = try_in_child(given, varied);
    /* A node may refuse such a grid in prepare. */
    if (plain.is_askew && first.status == OROGRAPH_INVALID)
        return NULL;
    if (first.status != 0 || !*first.answer)
        return why_it_failed(&varied, first);
    const char *fault =
        compare(given, plain, first.answer, "memory that it did not set, or on the time");
    varied = plain;
    varied.block = 13;
    fault = fault ? fault : compare(given, varied, first.answer, "the block size");
    if (plain.is_askew)
        return fault;
    varied.threads = 4;
    fault = fault ? fault : compare(given, varied, first.answer, "the number of threads");
    varied = plain;
    while (!fault && ++varied.set <= best_isa())
        fault = compare(given, varied, first.answer,
                        format("the instruction set (%s)", isa_name(varied.set)));
    return fault;
}

static const char *find_fault(const options *given, trial test)
{
    test.kind = TRIAL_CANCELLED;
    if (try_in_child(given, test).status == OS_OUT_OF_TIME)
        return "it ignores cancellation: build went on for a second without calling oro_progress, "
               "oro_parallel or oro_read";
    test.kind = TRIAL_PLAIN;
    const char *fault = find_fault_on_grid(given, test);
    test.is_askew = true;
    fault = fault ? fault : find_fault_on_grid(given, test);
    test.is_askew = false;
    test.kind = TRIAL_WINDOWS;
    const outcome by_window = fault ? (outcome){0} : try_in_child(given, test);
    return by_window.status ? why_it_failed(&test, by_window) : fault;
}

static void tell_verdict(const char *file, const char *tried, const char *fault)
{
    if (fault)
        complain(&(subject){.at.file = file, .title = tried}, "%s", fault);
    else
        note("%s: %s: runs soundly", file, tried);
}

void check_plugin_command(options *given)
{
    const char *file = given->words.items[0];
    trial test;
    if (find_own_trial(&test)) {
        run_trial(given, &test);
        return;
    }
    if (!is_file(file) || !ends_with(file, OS_MODULE_ENDING) || is_variant(file))
        die(OROGRAPH_MISUSE,
            "%s is not a plugin's own file, NAME" OS_MODULE_ENDING
            "; its variants are found from that",
            file);
    catch_interruptions();
    pthread_t teller;
    if (!given->is_quiet && pthread_create(&teller, NULL, tell_of_waits, NULL) == 0)
        pthread_detach(teller);

    test = (trial){TRIAL_TABLES, best_isa(), 1, .subject = "all",
                   .workspace = make_workspace(os_temporary_folder())};
    const outcome tables = try_in_child(given, test);
    const string_list nodes = split(tables.answer, "\n");
    test.set = ISA_BASELINE;
    for (size_t i = 0; i < nodes.count; i++) {
        test.subject = nodes.items[i];
        tell_verdict(file, test.subject, find_fault(given, test));
    }
    test.kind = TRIAL_AUTHORS_GRAPH;
    for (size_t i = 1; i < given->words.count; i++) {
        test.subject = given->words.items[i];
        const outcome ended = try_in_child(given, test);
        tell_verdict(file, test.subject, ended.status ? why_it_failed(&test, ended) : NULL);
    }
    if (tables.status != 0 || error_count())
        give_up(OROGRAPH_FAILED);
}

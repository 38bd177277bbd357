/* orograph plugin check. Only child processes load the plugin, so it cannot take the check down. */
#include "base/path.h"
#include "cli/check_plugin/trial.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/workspace.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

static void check_rows(const subject *about, attr_list rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        if (!*doc_of(rows.items[i]))
            complain(about, "\"%s\" has no help; set .doc", rows.items[i]->name);
        check_rows(about, child_rows_of(rows.items[i]));
    }
}

static void check_codec(const subject *about, const oro_codec *codec)
{
    if (!codec->doc || !*codec->doc)
        complain(about, "it has no help; set .doc");
    if (codec->writes && !codec->write)
        complain(about, "it says that it writes, but has no write callback");
    if (codec->reads &&
        ((!codec->load && !codec->region) || (codec->reads & ORO_RASTER && !codec->probe)))
        complain(about, "it says that it reads, but lacks a callback for that");
}

/* Checks the tables, and answers with the nodes that have an example to run. */
static void read_tables(void *context, int answers)
{
    const options *given = context;
    const module *tested = open_tested(given);
    for (size_t i = 0; i < tested->nodes.count; i++) {
        const node_type *type = tested->nodes.items[i];
        const subject about = {{tested->path, 0, NULL}, type->declared.name};
        if (!*summary_of(type->declared.doc))
            complain(&about, "it has no help; set .doc");
        check_rows(&about, rows_of(type));
        if (example_of(type))
            send_answer(answers, type->declared.name);
        else
            complain(&about, "it has no example, which this check runs; set .example");
    }
    for (size_t i = 0; i < tested->codecs.count; i++)
        check_codec(&(subject){{tested->path, 0, NULL}, tested->codecs.items[i]->name},
                    tested->codecs.items[i]);
    if (error_count())
        quit(EXIT_FAILED);
}

typedef struct {
    int status;
    const char *answer;
} outcome;

static outcome try_in_child(trial test)
{
    child running = start_child(run_trial, &test);
    const char *answer = trimmed(read_answers(&running));
    return (outcome){wait_for_child(&running), answer};
}

static bool ran_out_of_time(outcome ended)
{
    return WIFSIGNALED(ended.status) &&
           (WTERMSIG(ended.status) == SIGPROF || WTERMSIG(ended.status) == SIGALRM);
}

static const char *why_it_failed(outcome ended)
{
    if (ran_out_of_time(ended))
        return "its example does not finish";
    return *ended.answer ? format("its example fails:\n%s", ended.answer)
                         : "its example ends the process";
}

/* NULL if a trial gives the expected hash. */
static const char *compare(trial test, const char *expected, const char *what)
{
    const outcome ended = try_in_child(test);
    if (ended.status != 0)
        return why_it_failed(ended);
    return same(ended.answer, expected) ? NULL : format("its results depend on %s", what);
}

static const char *find_fault(const trial plain)
{
    trial varied = plain;
    varied.kind = TRIAL_CANCELLED;
    if (ran_out_of_time(try_in_child(varied)))
        return "it ignores cancellation: build went on for a second without calling oro_progress, "
               "oro_parallel or oro_read";
    varied.kind = TRIAL_GUARDED;
    const outcome first = try_in_child(varied);
    if (first.status != 0 || !*first.answer)
        return why_it_failed(first);
    const char *fault = compare(plain, first.answer, "memory that it did not set, or on the time");
    varied = plain;
    varied.block = 13;
    fault = fault ? fault : compare(varied, first.answer, "the block size");
    varied.threads = 4;
    fault = fault ? fault : compare(varied, first.answer, "the number of threads");
    varied = plain;
    while (!fault && ++varied.set <= chosen_isa())
        fault =
            compare(varied, first.answer, format("the instruction set (%s)", isa_name(varied.set)));
    return fault;
}

exit_status check_plugin_command(options *given)
{
    const char *file = given->words.items[0], *temporary = getenv("TMPDIR");
    if (!is_file(file) || !ends_with(file, ".so") || is_variant(file))
        die(EXIT_USAGE, "%s is not a plugin's own file, NAME.so; its variants are found from that",
            file);
    child reader = start_child(read_tables, given);
    const string_list nodes = split(read_answers(&reader), "\n");
    bool is_sound = wait_for_child(&reader) == 0;

    const char *workspace = make_workspace(temporary && is_folder(temporary) ? temporary : "/tmp");
    LIST(const char *) faults = {0};
    for (size_t i = 0; i < nodes.count; i++)
        APPEND(faults, find_fault((trial){given, workspace, nodes.items[i], ISA_BASELINE, 1, 0,
                                          TRIAL_PLAIN}));
    remove_workspace();
    /* Not sooner, since a child would inherit the count of errors. */
    for (size_t i = 0; i < faults.count; i++) {
        if (faults.items[i])
            complain(&(subject){{file, 0, NULL}, nodes.items[i]}, "%s", faults.items[i]);
        else
            tell(NORMAL, "%s: %s: runs soundly", file, nodes.items[i]);
        is_sound &= !faults.items[i];
    }
    return is_sound ? EXIT_DONE : EXIT_FAILED;
}

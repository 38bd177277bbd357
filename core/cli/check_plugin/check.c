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

static outcome try_in_child(const options *given, trial test)
{
    os_child child;
    if (!os_spawn(program_path(), given->arguments, variable_for(&test), &child))
        die(OROGRAPH_FAILED, "cannot start a process: %s", strerror(errno));
    text all = {0};
    char bytes[4096];
    for (int64_t count; (count = os_read(child.output, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&all, bytes, (size_t)count);
    os_close(child.output);
    return (outcome){os_wait(&child), trimmed(text_string(&all))};
}

static const char *why_it_failed(outcome ended)
{
    if (ended.status == OS_OUT_OF_TIME)
        return "its example does not finish";
    return *ended.answer ? format("its example fails:\n%s", ended.answer)
                         : "its example ends the process";
}

/* NULL if a trial gives the expected hash. */
static const char *compare(const options *given, trial test, const char *expected, const char *what)
{
    const outcome ended = try_in_child(given, test);
    if (ended.status != 0)
        return why_it_failed(ended);
    return same(ended.answer, expected) ? NULL : format("its results depend on %s", what);
}

static const char *find_fault(const options *given, const trial plain)
{
    trial varied = plain;
    varied.kind = TRIAL_CANCELLED;
    if (try_in_child(given, varied).status == OS_OUT_OF_TIME)
        return "it ignores cancellation: build went on for a second without calling oro_progress, "
               "oro_parallel or oro_read";
    varied.kind = TRIAL_GUARDED;
    const outcome first = try_in_child(given, varied);
    if (first.status != 0 || !*first.answer)
        return why_it_failed(first);
    const char *fault =
        compare(given, plain, first.answer, "memory that it did not set, or on the time");
    varied = plain;
    varied.block = 13;
    fault = fault ? fault : compare(given, varied, first.answer, "the block size");
    varied.threads = 4;
    fault = fault ? fault : compare(given, varied, first.answer, "the number of threads");
    varied = plain;
    while (!fault && ++varied.set <= best_isa())
        fault = compare(given, varied, first.answer,
                        format("the instruction set (%s)", isa_name(varied.set)));
    return fault;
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
    test = (trial){TRIAL_TABLES, best_isa(), 1, 0, "all", make_workspace(os_temporary_folder())};
    const outcome tables = try_in_child(given, test);
    const string_list nodes = split(tables.answer, "\n");
    for (size_t i = 0; i < nodes.count; i++) {
        const char *fault = find_fault(
            given, (trial){TRIAL_PLAIN, ISA_BASELINE, 1, 0, nodes.items[i], test.workspace});
        if (fault)
            complain(&(subject){.at.file = file, .title = nodes.items[i]}, "%s", fault);
        else
            note("%s: %s: runs soundly", file, nodes.items[i]);
    }
    if (tables.status != 0 || error_count())
        give_up(OROGRAPH_FAILED);
}

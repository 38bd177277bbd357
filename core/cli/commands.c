#include "cli/commands.h"

#include "base/path.h"

#include <errno.h>
#include <stdio.h>

graph *open_graph(options *given)
{
    set_memory_budget(given->run.memory);
    registry_start(&given->plugin_folders);
    given->load.file = given->words.items[0];
    given->load.measure = engine_measure;
    return load_graph(&given->load);
}

engine *open_engine(options *given)
{
    engine *run = engine_prepare(open_graph(given), &given->run);
    if (error_count())
        quit(EXIT_INVALID);
    return run;
}

void check_not_an_input(const engine *run, const char *flag_name, const char *path)
{
    const string_list inputs = engine_inputs(run);
    const char *resolved = path_resolved(path);
    for (size_t i = 0; i < inputs.count; i++)
        if (same(path_resolved(inputs.items[i]), resolved))
            die(EXIT_USAGE, "%s: %s is also an input; give it another name", flag_name, path);
}

void print_text(const char *string)
{
    if (fputs(string, stdout) == EOF || fflush(stdout) == EOF)
        die(EXIT_FAILED, "cannot write to standard output: %s", strerror(errno));
}

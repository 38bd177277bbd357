#include "cli/commands.h"

#include "base/path.h"

void heed_warnings(const options *given, orograph_status status)
{
    const int32_t count = take_warning_count();
    if (count && given->is_strict)
        die(status, "--strict allows no warning, and there %s; no file was changed",
            count == 1 ? "is one" : format("are %d", count));
}

const orograph_run *plan_run(const options *given, orograph_graph *graph)
{
    const orograph_run *run = NULL;
    require(orograph_plan(graph, &given->write, &run));
    heed_warnings(given, OROGRAPH_INVALID);
    return run;
}

const orograph_outline *outline_of(orograph_graph *graph)
{
    const orograph_outline *outline;
    require(orograph_inspect(graph, &outline));
    return outline;
}

const char *output_path(const options *given, const orograph_file *file)
{
    return path_join(given->write.folder ? given->write.folder : ".", file->name);
}

void check_not_an_input(const orograph_outline *outline, const char *flag_name, const char *path)
{
    const char *resolved = path_resolved(path);
    for (const char *const *input = outline->inputs; *input; input++)
        if (same(path_resolved(*input), resolved))
            die(OROGRAPH_MISUSE, "%s: %s is also an input; give it another name", flag_name, path);
}

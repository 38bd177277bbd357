/* orograph check, inputs and outputs: what can be told without computing. */
#include "cli/commands.h"
#include "cli/library_json.h"

static void check_as_json(const options *given, orograph_graph *graph)
{
    orograph_observe(graph, NULL);
    const orograph_status status = orograph_plan(graph, &given->write, NULL);
    print_text(format("{\"diagnostics\": %s}\n", json_lines(json_of_diagnostics(graph))));
    require(status);
    for (const orograph_diagnostic *const *told = orograph_diagnostics(graph); *told; told++)
        count_warning(*told);
    heed_warnings(given, OROGRAPH_INVALID);
}

void check_command(options *given)
{
    orograph_graph *graph = open_session(given);
    if (given->is_json)
        check_as_json(given, graph);
    else
        plan_run(given, graph);
}

void inputs_command(options *given)
{
    orograph_graph *graph = open_session(given);
    plan_run(given, graph);
    text lines = {0};
    for (const char *const *input = outline_of(graph)->inputs; *input; input++)
        text_add(&lines, "%s\n", *input);
    print_text(text_string(&lines));
}

void outputs_command(options *given)
{
    text lines = {0};
    for (const orograph_file *const *file = plan_run(given, open_session(given))->files; *file;
         file++)
        if ((*file)->is_written)
            text_add(&lines, "%s\n", output_path(given, *file));
    print_text(text_string(&lines));
}

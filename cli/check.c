/* orograph check, inputs and outputs: what can be told without computing. */
#include "cli/commands.h"
#include "cli/json.h"

static json_t *json_of_place(orograph_place at)
{
    return json_pack("{so so so}", "file", json_of_text(at.file), "line",
                     at.line ? json_integer(at.line) : json_null(), "column",
                     at.column ? json_integer(at.column) : json_null());
}

static json_t *json_of_diagnostic(const orograph_diagnostic *told)
{
    static const char *const severities[] = {"error", "warning", "note"};
    json_t *uses = json_array(), *record = json_of_place(told->place);
    for (int32_t i = 0; i < told->use_count; i++)
        json_append(uses, json_of_place(told->uses[i]));
    json_object_update_new(
        record, json_pack("{ss so so so so}", "severity", severities[told->severity], "node",
                          json_of_text(told->node), "attribute", json_of_text(told->attribute),
                          "message", json_of_text(told->message), "uses", uses));
    return record;
}

static void check_as_json(const options *given, orograph_graph *graph)
{
    orograph_observe(graph, NULL);
    const orograph_status status = orograph_plan(graph, &given->write, NULL);
    json_t *records = json_array();
    for (const orograph_diagnostic *const *told = orograph_diagnostics(graph); *told; told++)
        json_append(records, json_of_diagnostic(*told));
    print_text(format("{\"diagnostics\": %s}\n", json_lines(records)));
    require(status);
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

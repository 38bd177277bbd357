#include "cli/records.h"

#include <inttypes.h>

string_list prerequisites_of(const engine *run)
{
    string_list files = engine_inputs(run);
    table seen = {0};
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        for (size_t i = 0; i <= one->codecs.count; i++) {
            const module *plugin = i ? one->codecs.items[i - 1]->module : one->type->module;
            const string_list variants = plugin && !table_add(&seen, plugin->path, &seen)
                                             ? module_files(plugin)
                                             : (string_list){0};
            for (size_t k = 0; k < variants.count; k++)
                APPEND(files, variants.items[k]);
        }
    }
    return files;
}

static void add_make_word(text *rule, const char *name, bool is_target)
{
    if (has_control_character(name))
        die(EXIT_FAILED, "a depfile cannot name \"%s\", which has a control character", name);
    for (; *name; name++) {
        if (strchr(" #:", *name) || (is_target && *name == '%'))
            text_add(rule, "\\");
        text_add(rule, *name == '$' ? "$%c" : "%c", *name);
    }
}

text depfile_of(const engine *run, const char *target)
{
    const string_list files = prerequisites_of(run);
    text rule = {0};
    add_make_word(&rule, target, true);
    text_add(&rule, ":");
    for (size_t i = 0; i < files.count; i++) {
        text_add(&rule, " \\\n  ");
        add_make_word(&rule, files.items[i], false);
    }
    text_add(&rule, "\n");
    /* With a rule of its own, a file that is gone makes Make run again instead of stopping. */
    for (size_t i = 0; i < files.count; i++) {
        add_make_word(&rule, files.items[i], true);
        text_add(&rule, ":\n");
    }
    return rule;
}

static void add_grid_and_range(text *json, const output_file *file)
{
    const step *writer = file->writer;
    const input *first =
        writer->node.in_count && is_raster(writer->node.in[0]) ? writer->inputs : NULL;
    const oro_grid *grid = file->has_grid ? &file->grid : first ? &first->port.source : NULL;
    if (grid)
        text_add(json,
                 ", \"grid\": {\"samples\": [%" PRId64 ", %" PRId64
                 "], \"spacing\": %s, \"origin\": [%s, %s]}",
                 grid->width, grid->height, number_text(grid->spacing), number_text(grid->origin_x),
                 number_text(grid->origin_y));
    else
        text_add(json, ", \"grid\": null");
    if (file->low < file->high)
        text_add(json, ", \"range\": [%s, %s]", number_text(file->low), number_text(file->high));
    else if (first)
        text_add(json, ", \"range\": [%s, %s]", number_text(first->port.low),
                 number_text(first->port.high));
    else
        text_add(json, ", \"range\": null");
}

text manifest_of(const engine *run)
{
    text json = {0};
    const char *separator = "";
    text_add(&json, "{\"outputs\": [");
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        if (!file->is_ours)
            continue;
        text_add(&json, "%s\n  {\"file\": ", separator);
        text_add_json(&json, file->name);
        text_add(&json, ", \"hash\": \"%s\"", digest_text(file->contents));
        add_grid_and_range(&json, file);
        text_add(&json, "}");
        separator = ",";
    }
    text_add(&json, "\n]}\n");
    return json;
}

text profile_of(const engine *run)
{
    /* Resampling and masking count toward the node that they are done for. */
    int64_t *nanoseconds = NEW_ARRAY(int64_t, run->graph->nodes.count);
    for (size_t n = 0; n < run->steps.count; n++)
        nanoseconds[run->steps.items[n]->origin->index] += run->steps.items[n]->nanoseconds;
    text json = {0};
    const char *separator = "";
    text_add(&json, "{\"nodes\": [");
    for (size_t n = 0; n < run->graph->nodes.count; n++) {
        const step *one = run->of_node[n];
        if (!one->is_needed)
            continue;
        text_add(&json, "%s\n  {\"id\": ", separator);
        text_add_json(&json, one->origin->id);
        text_add(&json, ", \"type\": ");
        text_add_json(&json, one->type->declared.name);
        text_add(&json, ", \"seconds\": %.6f, \"cached\": %s}", (double)nanoseconds[n] / 1e9,
                 one->is_cached ? "true" : "false");
        separator = ",";
    }
    text_add(&json, "\n]}\n");
    return json;
}

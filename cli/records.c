#include "cli/records.h"

#include "cli/json.h"

static json_t *pair_of(double first, double second)
{
    return json_pack("[oo]", json_of_number(first), json_of_number(second));
}

static json_t *json_of_grid(const oro_grid *grid)
{
    return !grid ? json_null()
                 : json_pack("{so so so}", "samples",
                             pair_of((double)grid->width, (double)grid->height), "spacing",
                             json_of_number(grid->spacing), "origin",
                             pair_of(grid->origin_x, grid->origin_y));
}

/* A name that was mended would be another file's. */
static void require_exact_name(const char *name)
{
    json_t *exact = json_string(name);
    if (!exact)
        die(OROGRAPH_MISUSE, "--manifest: JSON cannot hold the name \"%s\", which is not UTF-8",
            name);
    json_decref(exact);
}

const char *manifest_of(const orograph_outline *outline, const orograph_run *run)
{
    for (const orograph_file *const *each = run->files; *each; each++)
        if ((*each)->is_written)
            require_exact_name((*each)->name);
    json_t *outputs = json_array(), *plugins = json_array();
    for (const orograph_file *const *each = run->files; *each; each++) {
        const orograph_file *file = *each;
        if (file->is_written)
            json_append(outputs,
                        json_pack("{ss ss so so}", "file", file->name, "hash", file->hash, "grid",
                                  json_of_grid(file->grid), "range",
                                  file->has_range ? pair_of(file->low, file->high) : json_null()));
    }
    for (const orograph_module *const *plugin = outline->plugins; *plugin; plugin++)
        json_append(plugins, json_pack("{so so}", "name", json_of_text((*plugin)->name), "version",
                                       json_of_text((*plugin)->version)));
    return format("{\"outputs\": %s, \"plugins\": %s}\n", json_lines(outputs), json_lines(plugins));
}

const char *profile_of(const orograph_outline *outline)
{
    json_t *nodes = json_array();
    for (const orograph_node *const *each = outline->nodes; *each; each++) {
        const orograph_node *node = *each;
        const bool is_cached = node->work == OROGRAPH_CACHED;
        if (node->work != OROGRAPH_NOT_NEEDED)
            json_append(nodes, json_pack("{so so sf sb}", "id", json_of_text(node->id), "type",
                                         json_of_text(node->type->name), "seconds",
                                         is_cached ? 0 : node->seconds, "cached", is_cached));
    }
    return format("{\"nodes\": %s}\n", json_lines(nodes));
}

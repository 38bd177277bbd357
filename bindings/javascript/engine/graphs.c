/* The calls behind the methods of Graph. */
#include "engine.h"

#include "base/port_type.h"

/* Of one array, which must fit into the engine's memory beside what it is computed from. */
#define MOST_BYTES 0x1p31

typedef orograph_status graph_call(orograph_graph *graph, const json_t *fields, reply *answer);

/* Unlike the editor, the package computes nothing of a graph with errors. */
static void on_sound_graph(graph_call *work, const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    orograph_graph *graph = graph_of(held);
    if (succeeded(held, orograph_check(graph), answer) &&
        succeeded(held, work(graph, asked->fields, answer), answer))
        json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(graph));
    else
        answer->length = 0;
    leave_lane(held);
}

#define HANDLER(name, work)                                                                        \
    void name(const request *asked, reply *answer)                                                 \
    {                                                                                              \
        on_sound_graph(work, asked, answer);                                                       \
    }

static json_t *json_of_port(const orograph_port *port)
{
    json_t *channels = json_array();
    for (int32_t k = 0; port->type == ORO_LAYERS && k < port->channels; k++)
        json_append(channels, json_of_text(port->names[k]));
    return json_pack("{so ss so so}", "name", json_of_text(port->name), "type",
                     type_names(port->type), "grid", json_of_grid(&port->grid), "channels",
                     channels);
}

static json_t *json_of_node(const orograph_node *node)
{
    json_t *ports = json_array();
    for (const orograph_port *const *port = node->ports; node->is_sound && *port; port++)
        json_append(ports, json_of_port(*port));
    return json_pack("{so so so so}", "id", json_of_text(node->id), "type",
                     json_of_text(node->type->name), "ports", ports, "files",
                     json_of_texts(copy_strings(node->files)));
}

static orograph_status inspect(orograph_graph *graph, const json_t *fields, reply *answer)
{
    (void)fields;
    const orograph_outline *outline;
    const orograph_status status = orograph_inspect(graph, &outline);
    if (status != OROGRAPH_OK)
        return status;
    json_t *params = json_object(), *nodes = json_array();
    for (const orograph_param *const *param = outline->params; *param; param++)
        json_object_set_new(params, (*param)->declared->name, json_of_text((*param)->value));
    for (const orograph_node *const *node = outline->nodes; *node; node++)
        if (!(*node)->is_off)
            json_append(nodes, json_of_node(*node));
    json_object_set_new(
        answer->fields, "outline",
        json_pack("{so so so so so}", "world", json_of_grid(&outline->world), "seaLevel",
                  oro_given(outline->sea_level) ? json_real(outline->sea_level) : json_null(),
                  "params", params, "nodes", nodes, "inputs",
                  json_of_texts(copy_strings(outline->inputs))));
    return status;
}
HANDLER(inspect_graph, inspect)

static orograph_status evaluate(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const char *value;
    const orograph_status status =
        orograph_evaluate(graph, text_field(fields, "within"), text_field(fields, "text"), &value);
    if (status == OROGRAPH_OK)
        json_object_set_new(answer->fields, "value", json_of_text(value));
    return status;
}
HANDLER(evaluate_text, evaluate)

static orograph_status describe_port(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const char *name = text_field(fields, "port"), *key;
    const orograph_port *port;
    orograph_status status = orograph_find_port(graph, name, &port);
    if (status != OROGRAPH_OK)
        return status;
    json_object_set_new(answer->fields, "port", json_of_port(port));
    status = orograph_port_key(graph, name, &key);
    if (status == OROGRAPH_OK)
        json_object_set_new(answer->fields, "key", json_string(key));
    return status;
}
HANDLER(tell_port, describe_port)

static int64_t item_of(const json_t *fields, const char *name, size_t index)
{
    return (int64_t)json_number_value(json_array_get(json_object_get(fields, name), index));
}

static oro_rect window_of(const json_t *fields)
{
    return (oro_rect){item_of(fields, "window", 0), item_of(fields, "window", 1),
                      (int32_t)item_of(fields, "window", 2), (int32_t)item_of(fields, "window", 3)};
}

static orograph_status append_samples(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const char *name = text_field(fields, "port");
    const orograph_port *port;
    const orograph_status status = orograph_find_port(graph, name, &port);
    if (status != OROGRAPH_OK)
        return status;
    const int32_t level = (int32_t)number_field(fields, "level"), channels = port->channels;
    const oro_grid grid = oro_grid_on_level(port->grid, level);
    const oro_rect window = json_object_get(fields, "window")
                                ? window_of(fields)
                                : (oro_rect){0, 0, (int32_t)grid.width, (int32_t)grid.height};
    const int64_t area = (int64_t)window.width * window.height;
    const double bytes = (double)area * channels * sizeof(float);
    const oro_view into = {bytes < MOST_BYTES ? extend_reply(answer, (size_t)bytes) : NULL,
                           window.width, area};
    if (!into.data)
        die(OROGRAPH_FAILED, "there is not enough memory for %s of \"%s\"; read it by windows",
            size_text(bytes), name);
    json_object_update_new(answer->fields, json_pack("{si si si}", "width", window.width, "height",
                                                     window.height, "channels", channels));
    return orograph_read_level(graph, name, level, &window, &into, channels);
}
HANDLER(read_samples, append_samples)

static orograph_status append_shapes(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const char *name = text_field(fields, "port");
    const orograph_port *port;
    orograph_status status = orograph_find_port(graph, name, &port);
    if (status != OROGRAPH_OK)
        return status;
    const uint32_t type = port->type;
    const int32_t level = (int32_t)number_field(fields, "level");
    const bool has_window = json_object_get(fields, "window");
    const oro_rect window = window_of(fields);
    const void *geometry;
    status = has_window || level ? orograph_read_geometry_in(graph, name, level,
                                                             has_window ? &window : NULL, &geometry)
                                 : orograph_read_geometry(graph, name, item_of(fields, "chunk", 0),
                                                          item_of(fields, "chunk", 1), &geometry);
    if (status == OROGRAPH_OK)
        append_exact_geometry(answer, type, geometry);
    return status;
}
HANDLER(read_geometry, append_shapes)

static orograph_status run_writers(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const orograph_write_options into = {.size = sizeof into,
                                         .folder = text_field(fields, "folder")};
    const orograph_run *run;
    const orograph_status status = orograph_write(graph, &into, &run);
    if (status != OROGRAPH_OK)
        return status;
    json_t *files = json_array();
    for (const orograph_file *const *file = run->files; *file; file++)
        if ((*file)->is_written)
            json_append(files, json_of_text((*file)->name));
    json_object_set_new(answer->fields, "files", files);
    return status;
}

/* A request with "only" has a setup of its own, so that no other call meets these writers. */
static orograph_status write_chosen(orograph_graph *graph, const json_t *fields, reply *answer)
{
    const json_t *only = json_object_get(json_object_get(fields, "setup"), "only");
    const orograph_status status =
        only ? orograph_set_writers(graph, text_list(only)) : OROGRAPH_OK;
    return status == OROGRAPH_OK ? run_writers(graph, fields, answer) : status;
}
HANDLER(write_files, write_chosen)

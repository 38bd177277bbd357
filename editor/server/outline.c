/* Checking a graph and running its writers, and what the page learns of either. */
#include "server.h"

#include <inttypes.h>

/* How many nodes are looked at in search of a mask's ground. */
enum { GROUND_SEARCH_LIMIT = 256 };

json_t *json_of_grid(const oro_grid *grid)
{
    return json_pack("{sI sI sf sf sf}", "width", (json_int_t)grid->width, "height",
                     (json_int_t)grid->height, "spacing", grid->spacing, "x", grid->origin_x, "y",
                     grid->origin_y);
}

static json_t *json_of_place(orograph_place place)
{
    return json_pack("{so si si}", "file", json_of_text(place.file), "line", place.line, "column",
                     place.column);
}

json_t *json_of_diagnostics(orograph_graph *graph)
{
    static const char *const severities[] = {"error", "warning", "info"};
    json_t *all = json_array();
    for (const orograph_diagnostic *const *each = orograph_diagnostics(graph); *each; each++) {
        const orograph_diagnostic *told = *each;
        json_t *places = json_pack("[o]", json_of_place(told->place));
        for (int32_t i = 0; i < told->use_count; i++)
            json_array_append_new(places, json_of_place(told->uses[i]));
        json_array_append_new(all, json_pack("{ss so so so so so}", "severity",
                                             severities[oro_clampi(told->severity, 0, 2)],
                                             "message", json_of_text(told->message), "title",
                                             json_of_text(told->title), "node",
                                             json_of_text(told->node), "attribute",
                                             json_of_text(told->attribute), "places", places));
    }
    return all;
}

json_t *json_of_times(orograph_graph *graph)
{
    const orograph_outline *outline;
    orograph_inspect(graph, &outline);
    json_t *times = json_object();
    for (const orograph_node *const *node = outline ? outline->nodes : NULL; node && *node; node++)
        if ((*node)->work == OROGRAPH_COMPUTED)
            json_object_set_new(times, (*node)->id, json_real((*node)->seconds));
    return times;
}

static bool gives_heights(const orograph_port *port)
{
    return port && port->type == ORO_HEIGHTMAP && port->kind == ORO_KIND_HEIGHT;
}

/* The heights to show something on: its node's own, or the nearest upstream, main inputs first. */
static const orograph_port *ground_under(const orograph_port *port, int32_t *budget)
{
    if (gives_heights(port) || gives_heights(*port->node->ports))
        return gives_heights(port) ? port : *port->node->ports;
    for (const orograph_edge *const *edge = port->node->edges; *edge && --*budget > 0; edge++) {
        const orograph_port *found = ground_under((*edge)->from, budget);
        if (found)
            return found;
    }
    return NULL;
}

static json_t *full_name_of(const orograph_port *port)
{
    return port ? json_sprintf("%s.%s", port->node->id, port->name) : json_null();
}

static json_t *json_of_port(const orograph_port *port)
{
    return json_pack("{so si si so so}", "name", full_name_of(port), "type", port->type, "kind",
                     port->kind, "grid", json_of_grid(&port->grid), "ground",
                     full_name_of(ground_under(port, &(int32_t){GROUND_SEARCH_LIMIT})));
}

static void add_outline(json_t *fields, const orograph_outline *outline)
{
    json_t *params = json_object(), *inputs = json_array();
    for (const orograph_param *const *param = outline->params; *param; param++)
        json_object_set_new(params, (*param)->declared->name, json_of_text((*param)->value));
    for (const char *const *path = outline->inputs; *path; path++)
        json_array_append_new(inputs, json_of_text(*path));
    for (const char *const *path = outline->absent; *path; path++)
        json_array_append_new(inputs, json_of_text(*path));
    json_object_update_new(fields,
                           json_pack("{so so so so}", "world", json_of_grid(&outline->world),
                                     "seed", json_sprintf("%" PRId64, (int64_t)outline->seed),
                                     "params", params, "inputs", inputs));
}

/* Of the ports that the request names, those that can be read. */
static json_t *find_ports(orograph_graph *graph, const json_t *names)
{
    json_t *ports = json_object();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const orograph_port *port;
        if (orograph_find_port(graph, name, &port) == OROGRAPH_OK)
            json_object_set_new(ports, name, json_of_port(port));
    }
    return ports;
}

static json_t *describe_sub_graphs(const request *asked)
{
    const json_t *wanted = json_object_get(asked->fields, "subGraphs");
    json_t *tables = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const json_t *one = json_array_get(wanted, i);
        json_array_append_new(tables, describe_sub_graph(asked->to, text_field(one, "name"),
                                                         text_field(one, "folder")));
    }
    return tables;
}

void check_graph(const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    orograph_graph *graph = graph_of(held);
    const orograph_outline *outline;
    const orograph_status status = orograph_inspect(graph, &outline);
    if (succeeded(held, outline ? OROGRAPH_OK : status, answer) && outline) {
        add_outline(answer->fields, outline);
        json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(graph));
        json_object_set_new(answer->fields, "ports",
                            find_ports(graph, json_object_get(asked->fields, "ports")));
        json_object_set_new(answer->fields, "subGraphs", describe_sub_graphs(asked));
    }
    leave_lane(held);
}

void build_graph(const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    const orograph_write_options into = {.size = sizeof into,
                                         .folder = text_field(asked->to->settings, "output")};
    const orograph_run *run;
    if (succeeded(held, orograph_write(graph_of(held), &into, &run), answer)) {
        json_t *files = json_array();
        for (const orograph_file *const *file = run->files; *file; file++)
            json_array_append_new(files,
                                  json_pack("{so sI}", "name", json_of_text((*file)->name), "size",
                                            (json_int_t)os_status_of((*file)->path).size));
        json_object_set_new(answer->fields, "files", files);
        json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(graph_of(held)));
        json_object_set_new(answer->fields, "times", json_of_times(graph_of(held)));
    }
    leave_lane(held);
}

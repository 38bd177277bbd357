/* Checking a graph and running its writers, and what the page learns of either. */
#include "server.h"

/* How many nodes are looked at in search of a mask's ground. */
enum { GROUND_SEARCH_LIMIT = 256 };

json_t *json_of_grid(const oro_grid *grid)
{
    return json_pack("{sI sI sf sf sf sb}", "width", (json_int_t)grid->width, "height",
                     (json_int_t)grid->height, "spacing", grid->spacing, "x", grid->origin_x, "y",
                     grid->origin_y, "isEndless", grid->margin >= ORO_ENDLESS);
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

/* The port lasts only until the call for a key. */
static json_t *json_of_port(orograph_graph *graph, const orograph_port *port)
{
    const orograph_port *ground = ground_under(port, &(int32_t){GROUND_SEARCH_LIMIT});
    json_t *facts =
        json_pack("{so si si so so}", "name", full_name_of(port), "type", port->type, "kind",
                  port->kind, "grid", json_of_grid(&port->grid), "ground", full_name_of(ground));
    if (ground)
        json_object_set_new(facts, "groundGrid", json_of_grid(&ground->grid));
    static const char *const keyed[][2] = {{"name", "key"}, {"ground", "groundKey"}};
    for (size_t i = 0; i < ORO_COUNT(keyed); i++) {
        const char *name = text_field(facts, keyed[i][0]), *key;
        if (*name && orograph_port_key(graph, name, &key) == OROGRAPH_OK)
            json_object_set_new(facts, keyed[i][1], json_string(key));
    }
    return facts;
}

static void add_outline(json_t *fields, const orograph_outline *outline)
{
    json_t *inputs = json_array();
    for (const char *const *path = outline->inputs; *path; path++)
        json_array_append_new(inputs, json_of_text(*path));
    for (const char *const *path = outline->absent; *path; path++)
        json_array_append_new(inputs, json_of_text(*path));
    json_t *types = json_object();
    for (const orograph_node *const *node = outline->nodes; *node; node++)
        if ((*node)->type && !(*node)->is_off)
            json_object_set_new(types, (*node)->id, json_of_text((*node)->type->name));
    json_object_update_new(fields, json_pack("{so so so}", "world", json_of_grid(&outline->world),
                                             "inputs", inputs, "nodeTypes", types));
    if (oro_given(outline->sea_level))
        json_object_set_new(fields, "seaLevel", json_real(outline->sea_level));
}

/* Of the ports that the request names, those that can be read. */
static json_t *find_ports(orograph_graph *graph, const json_t *names)
{
    json_t *ports = json_object();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const orograph_port *port;
        if (orograph_find_port(graph, name, &port) == OROGRAPH_OK)
            json_object_set_new(ports, name, json_of_port(graph, port));
    }
    return ports;
}

static json_t *describe_sub_graphs(orograph_graph *graph, const json_t *wanted)
{
    json_t *tables = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const json_t *one = json_array_get(wanted, i);
        const orograph_type *type = NULL;
        orograph_describe_sub_graph(graph, text_field(one, "name"), text_field(one, "folder"),
                                    &type);
        json_append(tables, type ? json_of_type(type) : json_null());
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
        json_object_set_new(
            answer->fields, "subGraphs",
            describe_sub_graphs(graph, json_object_get(asked->fields, "subGraphs")));
        json_object_set_new(answer->fields, "values",
                            evaluate_all(graph, json_object_get(asked->fields, "levels")));
        split_expressions(asked, answer);
    }
    leave_lane(held);
}

static bool has_warning(orograph_graph *graph)
{
    for (const orograph_diagnostic *const *told = orograph_diagnostics(graph); *told; told++)
        if ((*told)->severity == OROGRAPH_WARNING)
            return true;
    return false;
}

/* Leaves the diagnostics in the reply. Gives NULL unless the files have been replaced. */
static const orograph_run *run_writers(const lane *held, const json_t *settings, reply *answer)
{
    orograph_graph *graph = graph_of(held);
    const orograph_write_options into = {.size = sizeof into,
                                         .folder = text_field(settings, "output")};
    const orograph_run *run;
    if (!succeeded(held, orograph_plan(graph, &into, &run), answer) ||
        !succeeded(held, orograph_compute(graph), answer))
        return NULL;
    json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(graph));
    if (json_is_true(json_object_get(settings, "isStrict")) && has_warning(graph)) {
        refuse(answer, "--strict allows no warning");
        orograph_plan(graph, &into, NULL); /* which removes what the run has made */
        return NULL;
    }
    return succeeded(held, orograph_commit(graph), answer) ? run : NULL;
}

void build_graph(const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    const orograph_run *run = run_writers(held, asked->to->settings, answer);
    if (run) {
        json_t *files = json_array();
        for (const orograph_file *const *file = run->files; *file; file++)
            json_array_append_new(files,
                                  json_pack("{so sI}", "name", json_of_text((*file)->name), "size",
                                            (json_int_t)os_status_of((*file)->path).size));
        json_object_set_new(answer->fields, "files", files);
        json_object_set_new(answer->fields, "times", json_of_times(graph_of(held)));
    }
    leave_lane(held);
}

/* The page makes the splice itself, so the lane gets the request's text back. */
void pin_node(const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    const char *file;
    if (succeeded(held, orograph_pin(graph_of(held), text_field(asked->fields, "id"), &file),
                  answer)) {
        json_object_set_new(answer->fields, "file", json_of_text(file));
        succeeded(held, orograph_set_text(graph_of(held), asked->bytes, (int64_t)asked->length),
                  answer);
    }
    leave_lane(held);
}

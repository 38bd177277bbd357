/* A graph's nodes, edges and files, as orograph.h shows them. */
#include "api/graph.h"
#include "plan/plan.h"

#include <math.h>

static const orograph_port *const *ports_of_node(const revision *now, const graph_node *node)
{
    LIST(const orograph_port *) ports = {0};
    const step *one = now->checked->of_node[node->index];
    for (size_t i = 0; node->type && i < node->type->outputs.count; i++) {
        orograph_port *port = NEW(orograph_port);
        *port = (orograph_port){.size = sizeof *port,
                                .name = node->type->outputs.items[i]->name,
                                .node = &now->nodes[node->index]};
        APPEND(ports, port);
        if (!one)
            continue;
        const oro_port *made = &one->results[i].port;
        port->type = made->type;
        port->grid = shown_result(one, (int32_t)i)->maker->node.grid;
        port->kind = made->kind;
        port->channels = made->channels;
        port->names = made->names;
        port->colors = made->colors;
        port->georef = made->georef;
    }
    return TERMINATED(ports);
}

static const orograph_edge *const *edges_of_node(const revision *now, const graph_node *node)
{
    LIST(const orograph_edge *) edges = {0};
    for (size_t i = 0; i <= node->inputs.count; i++) {
        const edge *link = edge_at(node, i);
        if (!link->from || !link->from->type)
            continue;
        orograph_edge *shown = NEW(orograph_edge);
        *shown = (orograph_edge){sizeof *shown, link->attr->name,
                                 now->nodes[link->from->index].ports[link->port]};
        APPEND(edges, shown);
    }
    return TERMINATED(edges);
}

static orograph_node node_of(const revision *now, const graph_node *node)
{
    const step *one = now->checked->of_node[node->index];
    const place *at = &node->about.at;
    string_list files = {0};
    for (size_t i = 0; one && i < one->files_written.count; i++)
        APPEND(files, one->files_written.items[i]->name);
    return (orograph_node){.size = sizeof(orograph_node),
                           .is_sound = one != NULL,
                           .id = node->id,
                           .type = node->type ? &node->type->described : NULL,
                           .place = {at->file, at->line, at->column},
                           .ports = ports_of_node(now, node),
                           .files = TERMINATED(files),
                           .tile_count = one ? one->tile_count : 0};
}

static const orograph_node *off_node_of(const graph_node *node)
{
    const place *at = &node->about.at;
    orograph_node *shown = NEW(orograph_node);
    *shown = (orograph_node){.size = sizeof *shown,
                             .id = node->id,
                             .type = node->type ? &node->type->described : NULL,
                             .place = {at->file, at->line, at->column},
                             .edges = NEW(const orograph_edge *),
                             .ports = NEW(const orograph_port *),
                             .files = NEW(const char *),
                             .is_off = 1};
    return shown;
}

static void list_nodes(revision *now, orograph_outline *outline)
{
    const graph *loaded = now->loaded;
    LIST(const orograph_node *) nodes = {0};
    now->nodes = NEW_ARRAY(orograph_node, loaded->nodes.count);
    for (size_t n = 0; n < loaded->nodes.count; n++) {
        now->nodes[n] = node_of(now, loaded->nodes.items[n]);
        APPEND(nodes, &now->nodes[n]);
    }
    for (size_t n = 0; n < loaded->nodes.count; n++)
        now->nodes[n].edges = edges_of_node(now, loaded->nodes.items[n]);
    for (size_t n = 0; n < loaded->switched_off.count; n++)
        APPEND(nodes, off_node_of(loaded->switched_off.items[n]));
    outline->nodes = TERMINATED(nodes);
}

static void list_params(const graph *loaded, orograph_outline *outline)
{
    LIST(const orograph_param *) params = {0};
    for (size_t i = 0; i < loaded->params.count; i++) {
        const graph_param *own = &loaded->params.items[i];
        orograph_param *shown = NEW(orograph_param);
        *shown = (orograph_param){sizeof *shown, &own->declared, own->value};
        APPEND(params, shown);
    }
    outline->params = TERMINATED(params);
}

static void add_new(string_list *to, table *seen, const string_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!table_add(seen, paths->items[i], seen))
            APPEND(*to, paths->items[i]);
}

static void add_stamped(string_list *to, table *seen, const stamp_list *stamps, bool exists)
{
    for (size_t i = 0; i < stamps->count; i++)
        if (stamps->items[i].exists == exists && !table_add(seen, stamps->items[i].path, seen))
            APPEND(*to, stamps->items[i].path);
}

static void list_files(const revision *now, orograph_outline *outline)
{
    string_list inputs = {0}, absent = {0};
    table seen = {0};
    add_new(&inputs, &seen, &now->loaded->files);
    for (size_t n = 0; n < now->checked->all_steps.count; n++)
        if (!now->checked->all_steps.items[n]->origin->is_dormant)
            add_new(&inputs, &seen, &now->checked->all_steps.items[n]->files_read);
    if (!now->is_valid)
        add_stamped(&inputs, &seen, &now->loaded->sought, true);
    add_stamped(&absent, &seen, &now->loaded->sought, false);
    add_stamped(&absent, &seen, &now->checked->inputs, false);
    outline->inputs = TERMINATED(inputs);
    outline->absent = TERMINATED(absent);
}

static const orograph_module *module_of(const module *plugin)
{
    string_list files = {0};
    for (size_t i = 0; i < plugin->files.count; i++)
        APPEND(files, plugin->files.items[i].path);
    orograph_module *shown = NEW(orograph_module);
    *shown = (orograph_module){sizeof *shown, plugin->name, plugin->version, TERMINATED(files)};
    return shown;
}

static void list_plugins(const evaluation *run, orograph_outline *outline)
{
    LIST(const orograph_module *) plugins = {0};
    table seen = {0};
    for (size_t n = 0; n < run->all_steps.count; n++) {
        const step *one = run->all_steps.items[n];
        for (size_t i = 0; i <= one->codecs.count; i++) {
            const module *plugin = i ? one->codecs.items[i - 1]->module : one->type->module;
            if (plugin && !table_add(&seen, format("%p", (const void *)plugin), &seen))
                APPEND(plugins, module_of(plugin));
        }
    }
    outline->plugins = TERMINATED(plugins);
}

static void build_outline(revision *now)
{
    const graph *loaded = now->loaded;
    arena *usual = use_arena(&now->memory);
    orograph_outline *outline = NEW(orograph_outline);
    *outline = (orograph_outline){.size = sizeof *outline,
                                  .doc = loaded->root ? attribute_of(loaded->root, "doc") : NULL,
                                  .world = loaded->world,
                                  .seed = loaded->seed,
                                  .sea_level = loaded->root ? loaded->sea_level : NAN};
    list_params(loaded, outline);
    list_nodes(now, outline);
    list_files(now, outline);
    list_plugins(now->checked, outline);
    use_arena(usual);
    now->outline = outline;
}

static const revision *outlined_revision(orograph_graph *handle)
{
    revision *now = current_revision(handle);
    if (!now->outline)
        build_outline(now);
    return now;
}

typedef struct {
    orograph_graph *handle;
    const orograph_outline **outline;
    const char *name;
    const orograph_port **port;
} question;

static void inspect(void *data)
{
    const question *asked = data;
    const revision *now = outlined_revision(asked->handle);
    for (size_t n = 0; n < now->loaded->nodes.count; n++) {
        now->nodes[n].work = now->work[n].work;
        now->nodes[n].seconds = now->work[n].seconds;
    }
    *asked->outline = now->outline;
    if (!now->is_valid)
        give_up(OROGRAPH_INVALID);
}

orograph_status orograph_inspect(orograph_graph *handle, const orograph_outline **outline)
{
    *outline = NULL;
    return call_on_graph(handle, inspect, &(question){.handle = handle, .outline = outline});
}

edge sound_port(const revision *now, const char *name)
{
    if (!name)
        die(OROGRAPH_MISUSE, "a port needs a name");
    const edge found = find_port(now->loaded, name);
    if (!now->checked->of_node[found.from->index] && found.from->is_dormant)
        die(OROGRAPH_INVALID,
            "\"%s\" has errors, which a pin after it hides; remove \"pinned\" to see them", name);
    if (!now->checked->of_node[found.from->index])
        die(OROGRAPH_INVALID, "\"%s\" cannot be read, since the graph has errors", name);
    return found;
}

static void look_for_port(void *data)
{
    const question *asked = data;
    const revision *now = outlined_revision(asked->handle);
    const edge found = sound_port(now, asked->name);
    *asked->port = now->nodes[found.from->index].ports[found.port];
}

orograph_status orograph_find_port(orograph_graph *handle, const char *name,
                                   const orograph_port **port)
{
    *port = NULL;
    return call_on_graph(handle, look_for_port,
                         &(question){.handle = handle, .name = name, .port = port});
}

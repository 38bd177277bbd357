/* Pins. Two nodes of a plugin do the work, and no graph can name them: one takes the place of a
 * pinned node, and one saves a node's outputs. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/scope.h"

static const char **text_of(graph_node *node, const char *name)
{
    const oro_node_type *declared = &node->type->declared;
    const oro_attr *attr = find_attr(declared->attrs, declared->attr_count, name);
    return (const char **)(void *)((char *)node->self + attr->offset);
}

/* What is pinned: a node or a <use>. */
typedef struct {
    const char *id, *type;
    const subject *about;
    string_list outputs;
} pinnable;

static pinnable pinnable_of(const binding *named, const char *id)
{
    return (pinnable){id, named->declared->name, named->node ? &named->node->about : &named->about,
                      ports_of(named)};
}

/* NULL after a complaint. */
static graph_node *node_for(const scope *in, const char *type_name, const pinnable *served,
                            const char *file)
{
    const node_type *type = find_node_type(in->loader->request->plugins, type_name);
    if (!type) {
        complain(served->about, "the plugin \"pins\" is not installed");
        return NULL;
    }
    graph_node *node = NEW(graph_node);
    *node = (graph_node){.id = served->id,
                         .about = *served->about,
                         .type = type,
                         .self = arena_alloc(1, type->declared.self_size)};
    text outputs = {0};
    for (size_t i = 0; i < served->outputs.count; i++)
        text_add(&outputs, "%s ", served->outputs.items[i]);
    *text_of(node, "file") = file;
    *text_of(node, "id") = served->id + strlen(in->prefix);
    *text_of(node, "type") = served->type;
    *text_of(node, "outputs") = text_string(&outputs);
    digest_add_string(&node->attributes, text_string(&outputs));
    return node;
}

static graph_node *stand_in_for(const scope *in, const pinnable *served, attr_list outputs,
                                const char *file)
{
    graph_node *node = node_for(in, "(pinned)", served, file);
    if (!node)
        return NULL;
    node_type *type = NEW(node_type);
    *type = *node->type;
    type->outputs = outputs;
    node->type = type;
    node->pin = file;
    return node;
}

/* A plugin's node or a sub-graph may have its own meaning for the word. */
static bool takes_pin(const binding *named)
{
    if (named->node) {
        const oro_node_type *declared = &named->node->type->declared;
        return !find_attr(declared->attrs, declared->attr_count, "pinned");
    }
    const binding *inner = table_get(&named->used->ids, "pinned");
    return !table_get(&named->used->params, "pinned") &&
           !(inner && same(inner->declared->name, "input"));
}

static void replace_node(const scope *in, const binding *named, const char *file)
{
    graph_node *node = named->node;
    const pinnable served = pinnable_of(named, node->id);
    graph_node *stand_in = stand_in_for(in, &served, node->type->outputs, file);
    node->is_broken = !stand_in;
    if (!stand_in)
        return;
    ((node_type *)stand_in->type)->described = node->type->described;
    edge *severed = NEW_ARRAY(edge, edge_count(node));
    for (size_t i = 0; i < edge_count(node); i++) {
        severed[i] = *edge_at(node, i);
        APPEND(stand_in->severed, &severed[i]);
    }
    *node = *stand_in;
}

/* Each gets a node of its own, since they may lie on different grids. */
static void replace_outputs(const scope *in, binding *named, const char *id, const char *file)
{
    pinnable served = pinnable_of(named, id);
    for (size_t i = 0; i < named->used->outputs.count && !named->is_broken; i++) {
        binding *output = named->used->outputs.items[i];
        attr_list port = {0};
        APPEND(port, output->link.attr);
        served.outputs = (string_list){0};
        APPEND(served.outputs, output->name);
        graph_node *stand_in = stand_in_for(in, &served, port, file);
        named->is_broken = !stand_in;
        if (!stand_in)
            return;
        edge *blend = NEW(edge);
        blend->from = output->node;
        APPEND(stand_in->severed, output->node ? blend : &output->link);
        stand_in->id = format("%s/pinned:%s", id, output->name);
        output->node = stand_in;
        APPEND(in->loader->graph->nodes, stand_in);
    }
}

void replace_if_pinned(scope *in, binding *named, const char *id)
{
    const char *unpinned = in->loader->request->unpinned;
    value name;
    if (named->is_broken || (named->node && named->node->is_broken) || !takes_pin(named) ||
        (unpinned && same(unpinned, id)) || !expand_named(in, named->declared, "pinned", &name) ||
        !name.text || !*name.text ||
        !accept_value(&named->about, "pinned", check_file_name(name.text)))
        return;
    if (named->node)
        replace_node(in, named, path_join(name.folder, name.text));
    else
        replace_outputs(in, named, id, path_join(name.folder, name.text));
}

static const binding *binding_to_pin(const graph *loaded, const char *id)
{
    if (strchr(id, '/'))
        die(OROGRAPH_MISUSE,
            "\"%s\" is in a sub-graph, whose file other graphs may share; pin its <use>", id);
    if (strpbrk(id, ".:"))
        die(OROGRAPH_MISUSE, "\"%s\" is no id; all of a node's outputs are pinned, by its id", id);
    const binding *named = loaded->top ? table_get(&loaded->top->ids, id) : NULL;
    if (named && named->is_off)
        die(OROGRAPH_MISUSE, "\"%s\" is switched off, so there is nothing to pin", id);
    find_port(loaded, id);
    if (!named || same(named->declared->name, "input"))
        die(OROGRAPH_MISUSE, "\"%s\" is an <input> or an <output>; pin a node", id);
    if (!takes_pin(named))
        die(OROGRAPH_MISUSE, "\"%s\" has a \"pinned\" of its own; pin a node that reads it", id);
    if (loaded->world_giver && loaded->world_giver->about.written == named->declared)
        die(OROGRAPH_MISUSE, "the world is like \"%s\", so it must be read; pin a later node", id);
    if (loaded->world.margin)
        die(OROGRAPH_MISUSE,
            "an endless world cannot be saved whole; remove its margin to pin \"%s\"", id);
    return named;
}

graph_node *bind_pin_writer(const graph *loaded, const char *id, const char *file)
{
    static const oro_attr any =
        ORO_INPUT("in", ORO_RASTER | ORO_GEOMETRY, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD);
    const binding *named = binding_to_pin(loaded, id);
    const pinnable served = pinnable_of(named, id);
    graph_node *node = node_for(loaded->top, "(pin)", &served, file);
    if (!node)
        give_up(OROGRAPH_INVALID);
    for (size_t i = 0; i < served.outputs.count; i++) {
        const bool is_off = named->used && named->used->outputs.items[i]->link.off;
        const edge end =
            is_off ? (edge){0} : find_port(loaded, format("%s.%s", id, served.outputs.items[i]));
        APPEND(node->inputs, (edge){.attr = &any, .typed = id, .from = end.from, .port = end.port});
    }
    return node;
}

void add_draft_to_pin(graph_node *writer, size_t port, const oro_grid *world)
{
    const char **names = text_of(writer, "outputs"), *name = *names;
    for (size_t i = 0; i < port; i++)
        name = strchr(name, ' ') + 1;
    *names = format("%s%.*s@%lld ", *names, (int)strcspn(name, " "), name, (long long)world->width);
    edge again = writer->inputs.items[port];
    again.draft = world;
    APPEND(writer->inputs, again);
}

/* Marks all that the marked nodes read, however far up. */
static void mark_upstream(const graph *loaded, bool *is_marked)
{
    for (size_t n = loaded->nodes.count; n-- > 0;)
        for (size_t i = 0; is_marked[n] && i < edge_count(loaded->nodes.items[n]); i++) {
            const graph_node *from = edge_at(loaded->nodes.items[n], i)->from;
            if (from)
                is_marked[from->index] = true;
        }
}

/* Only prepare tells for sure whether a node with outputs writes too. */
static bool may_write(const graph_node *node)
{
    if (!node->type || !node->type->outputs.count)
        return true;
    const oro_node_type *declared = &node->type->declared;
    const oro_attr *file = find_attr(declared->attrs, declared->attr_count, "file");
    return file && file->role == ORO_ROLE_TEXT && attribute_of(node->about.written, "file");
}

void mark_dormant_nodes(graph *loaded)
{
    const size_t count = loaded->nodes.count;
    bool *is_behind_pin = NEW_ARRAY(bool, count), *is_in_use = NEW_ARRAY(bool, count);
    bool has_pins = false;
    for (size_t n = 0; n < count; n++) {
        const graph_node *node = loaded->nodes.items[n];
        has_pins |= node->pin != NULL;
        for (size_t i = 0; i < node->severed.count; i++)
            if (node->severed.items[i]->from)
                is_behind_pin[node->severed.items[i]->from->index] = true;
    }
    if (!has_pins)
        return;
    mark_upstream(loaded, is_behind_pin);
    /* A caller may read any node, but a sub-graph's loose ends are nobody's choice. */
    for (size_t n = 0; n < count; n++) {
        const graph_node *node = loaded->nodes.items[n];
        is_in_use[n] = may_write(node) || (!is_behind_pin[n] && !node->about.at.used_from);
    }
    mark_upstream(loaded, is_in_use);
    for (size_t n = 0; n < count; n++)
        loaded->nodes.items[n]->is_dormant = is_behind_pin[n] && !is_in_use[n];
}

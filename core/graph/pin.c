/* Pins. Two nodes of a plugin do the work, and no graph can name them: one takes the place of a
 * pinned node, and one saves a node's outputs. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/scope.h"

static void set_text(graph_node *node, const char *name, const char *contents)
{
    const oro_node_type *declared = &node->type->declared;
    const oro_attr *attr = find_attr(declared->attrs, declared->attr_count, name);
    memcpy((char *)node->self + attr->offset, (const void *)&contents, sizeof contents);
}

/* A node of one of those types that works for `served`, or NULL after a complaint. */
static graph_node *node_for(const registry *plugins, const char *type_name,
                            const graph_node *served, const char *file)
{
    const node_type *type = find_node_type(plugins, type_name);
    if (!type) {
        complain(&served->about, "the plugin \"pins\" is not installed");
        return NULL;
    }
    graph_node *node = NEW(graph_node);
    *node = (graph_node){.id = served->id,
                         .about = served->about,
                         .type = type,
                         .self = arena_alloc(1, type->declared.self_size)};
    text outputs = {0};
    for (size_t i = 0; i < served->type->outputs.count; i++)
        text_add(&outputs, "%s ", served->type->outputs.items[i]->name);
    const char *use_end = strrchr(served->id, '/');
    set_text(node, "file", file);
    set_text(node, "id", use_end ? use_end + 1 : served->id);
    set_text(node, "type", served->type->declared.name);
    set_text(node, "outputs", text_string(&outputs));
    digest_add_string(&node->attributes, text_string(&outputs));
    return node;
}

bool can_be_pinned(const node_type *type)
{
    return type->outputs.count &&
           !find_attr(type->declared.attrs, type->declared.attr_count, "pinned");
}

void replace_if_pinned(scope *in, graph_node *node)
{
    const load_request *request = in->loader->request;
    value name;
    if (node->is_broken || !can_be_pinned(node->type) ||
        (request->unpinned && same(request->unpinned, node->id)) ||
        !expand_named(in, node->about.written, "pinned", &name) || !name.text || !*name.text)
        return;
    const char *file = path_join(name.folder, name.text);
    graph_node *stand_in = accept_value(&node->about, "pinned", check_file_name(name.text))
                               ? node_for(request->plugins, "(pinned)", node, file)
                               : NULL;
    if (!stand_in) {
        node->is_broken = true;
        return;
    }
    node_type *type = NEW(node_type);
    *type = *stand_in->type;
    type->outputs = node->type->outputs;
    type->described = node->type->described;
    stand_in->type = type;
    stand_in->pin = file;
    for (size_t i = 0; i < edge_count(node); i++)
        APPEND(stand_in->severed, *edge_at(node, i));
    *node = *stand_in;
}

graph_node *bind_pin_writer(const registry *plugins, graph_node *saved, const char *file)
{
    static const oro_attr any =
        ORO_INPUT("in", ORO_RASTER | ORO_GEOMETRY, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD);
    graph_node *node = node_for(plugins, "(pin)", saved, file);
    for (size_t i = 0; node && i < saved->type->outputs.count; i++)
        APPEND(node->inputs,
               (edge){.attr = &any, .typed = saved->id, .from = saved, .port = (int32_t)i});
    return node;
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
            if (node->severed.items[i].from)
                is_behind_pin[node->severed.items[i].from->index] = true;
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

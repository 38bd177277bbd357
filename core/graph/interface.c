/* A graph file from outside: as a type of node, and as the ports and values that a caller can name.
 */
#include "base/literal.h"
#include "base/port_type.h"
#include "graph/scope.h"

#include <ctype.h>
#include <stdlib.h>

static oro_attr row_of_port(const element *from)
{
    const char *type = trimmed_attribute(from, "type"),
               *optional = trimmed_attribute(from, "optional");
    int32_t is_optional = 0;
    if (optional)
        parse_bool(optional, &is_optional);
    return (oro_attr){.name = trimmed_attribute(from, "name"),
                      .role = same(from->name, "input") ? ORO_ROLE_INPUT : ORO_ROLE_OUTPUT,
                      .types = type ? type_named(type) : ORO_RASTER | ORO_GEOMETRY,
                      .flags = is_optional ? ORO_OPTIONAL : 0,
                      .preset = trimmed_attribute(from, "default"),
                      .doc = attribute_of(from, "doc")};
}

const orograph_type *describe_graph(const element *root, const char *name)
{
    LIST(oro_attr) rows = {0};
    for (size_t i = 0; i < root->children.count; i++) {
        const element *child = root->children.items[i];
        if (!attribute_of(child, "name"))
            continue;
        if (same(child->name, "param"))
            APPEND(rows, row_of_param(child));
        else if (same(child->name, "input") || same(child->name, "output"))
            APPEND(rows, row_of_port(child));
    }
    return describe_table(name, attribute_of(root, "doc"), rows.items, (uint32_t)rows.count);
}

static const binding *output_named(const scope *in, const char *name)
{
    for (size_t i = 0; i < in->outputs.count; i++)
        if (!name || same(in->outputs.items[i]->name, name))
            return in->outputs.items[i];
    return NULL;
}

static edge end_of(const binding *alias)
{
    if (alias->is_broken)
        die(OROGRAPH_INVALID, "\"%s\" cannot be read, since the graph has errors", alias->name);
    if (!alias->node && (alias->link.off || (alias->is_off && !alias->link.typed)))
        die(OROGRAPH_MISUSE, "%s", why_it_is_off(alias->link.off ? alias->link.off : alias));
    if (!alias->node && !alias->link.from)
        die(OROGRAPH_MISUSE, "\"%s\" is a number or is not connected, and so cannot be read",
            alias->name);
    return alias->node ? (edge){.from = alias->node} : alias->link;
}

static const binding *binding_named(const scope *in, const char *id, const char *whole_name)
{
    const binding *named = table_get(&in->ids, id);
    if (named || (!in->outer && (named = output_named(in, id))))
        return named;
    suggestion search = {id, NULL};
    for (size_t i = 0; i < in->ids.room; i++)
        if (in->ids.slots[i].key)
            suggest(&search, in->ids.slots[i].key);
    die(OROGRAPH_MISUSE, "there is no node \"%s\"%s", whole_name, did_you_mean(&search, ""));
}

static ORO_NORETURN void refuse_port(const char *id, const char *port, const string_list *ports)
{
    if (!ports->count)
        die(OROGRAPH_MISUSE, "\"%s\" has no outputs", id);
    die(OROGRAPH_MISUSE, "\"%s\" has no output \"%s\"; it has %s", id, port, joined(ports, "and"));
}

static edge port_of_node(graph_node *node, const char *port)
{
    if (!node->type)
        die(OROGRAPH_INVALID, "\"%s\" cannot be read, since the graph has errors", node->id);
    const string_list ports = ports_of(&(binding){.node = node});
    for (size_t i = 0; i < ports.count; i++)
        if (!port || same(ports.items[i], port))
            return (edge){.from = node, .port = (int32_t)i};
    refuse_port(node->id, port, &ports);
}

/* For the ids that no scope knows, since they were made up. */
static graph_node *node_with_id(const graph *loaded, const char *id)
{
    for (size_t i = 0; strchr(id, ':') && i < loaded->nodes.count; i++)
        if (same(loaded->nodes.items[i]->id, id))
            return loaded->nodes.items[i];
    return NULL;
}

edge find_port(const graph *loaded, const char *name)
{
    if (!loaded->top)
        die(OROGRAPH_INVALID, "\"%s\" cannot be read, since the graph has errors", name);
    const char *dot = strrchr(name, '.'), *port = dot ? dot + 1 : NULL;
    const char *id = dot ? copy_bytes(name, (size_t)(dot - name)) : name;
    if (node_with_id(loaded, name) || node_with_id(loaded, id))
        return node_with_id(loaded, name) ? port_of_node(node_with_id(loaded, name), NULL)
                                          : port_of_node(node_with_id(loaded, id), port);

    const string_list way = split(id, "/");
    const binding *named = binding_named(loaded->top, way.count ? way.items[0] : "", id);
    for (size_t i = 1; i < way.count; i++) {
        const scope *inside = named->used;
        if (named->turns.count && isdigit((unsigned char)*way.items[i]) && i + 1 < way.count) {
            const unsigned long turn = strtoul(way.items[i++], NULL, 10);
            inside = turn < named->turns.count ? named->turns.items[turn] : NULL;
        }
        if (!inside)
            die(OROGRAPH_MISUSE, "there is no node \"%s\"", id);
        named = binding_named(inside, way.items[i], id);
    }
    if (named->is_off && port && named->off_ports.count && !same(port, named->off_ports.items[0]))
        die(OROGRAPH_MISUSE, "%s", why_it_is_off(named));
    if (named->is_off || named->is_broken)
        return end_of(named);
    if (named->node && !named->link.attr)
        return port_of_node(named->node, port);
    const binding *alias = named->used ? output_named(named->used, port) : named;
    if (alias && (named->used || !port))
        return end_of(alias);
    const string_list ports = ports_of(named);
    refuse_port(id, port, &ports);
}

/* Sets *turn to that of the innermost repeat on the way. */
static scope *scope_of_use(scope *in, const char *use, int64_t *turn)
{
    const string_list way = split(use, "/");
    for (size_t i = 0; i < way.count; i++) {
        const binding *named = table_get(&in->ids, way.items[i]);
        in = named ? named->used : NULL;
        if (named && named->turns.count) {
            const bool is_numbered = i + 1 < way.count && isdigit((unsigned char)*way.items[i + 1]);
            *turn = is_numbered ? strtoll(way.items[++i], NULL, 10) : 0;
            in = (uint64_t)*turn < named->turns.count ? named->turns.items[*turn] : NULL;
        }
        if (!in)
            die(OROGRAPH_MISUSE, "there is no <use> \"%s\" that is on", use);
    }
    return in;
}

const char *evaluate_within(const graph *loaded, const char *use, const char *written)
{
    if (!loaded->top)
        die(OROGRAPH_INVALID, "nothing can be worked out, since the graph has errors");
    /* Copies, so that neither the turn nor what is counted against the limits outlasts the call. */
    loader all = *loaded->top->loader;
    scope in = *scope_of_use(all.top, use, &all.turn);
    in.loader = &all;
    const int64_t errors = error_count();
    value result;
    if (expand(&in, &(subject){0}, &(attribute){.name = "value", .value = written}, &result))
        return result.text;
    if (error_count() == errors)
        complain(NULL, "\"%s\" depends on a parameter that has an error", written);
    give_up(OROGRAPH_INVALID);
}

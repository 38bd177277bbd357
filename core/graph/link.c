/* Turns the names on edges into nodes, and orders the nodes. */
#include "base/literal.h"
#include "base/port_type.h"
#include "graph/scope.h"

#include <ctype.h>

enum { LONGEST_CHAIN = 10000 };

static void complain_of_mismatch(const subject *about, const edge *input, uint32_t given)
{
    const char *needed = type_names(input->attr->types), *has = type_names(given);
    const bool needs_article = starts_with(needed, "heightmap") || starts_with(needed, "mesh");
    const bool has_article = starts_with(has, "heightmap") || starts_with(has, "mesh");
    const subject where = at_attribute(about, input->attr->name);
    complain(&where, "\"%s\" needs %s%s, but \"%s\" %s%s", input->attr->name,
             needs_article ? "a " : "", needed, input->typed,
             input->is_number ? "is a number, which stands for a "
             : has_article    ? "gives a "
                              : "gives ",
             has);
}

void complain_of_type(const graph_node *node, const edge *input, uint32_t given)
{
    complain_of_mismatch(&node->about, input, given);
}

void complain_of_mask(const graph_node *node, const edge *input)
{
    const subject where = at_attribute(&node->about, input->attr->name);
    complain(
        &where,
        "\"%s\" needs heights in meters, but \"%s\" is a mask, from 0 to 1; give the <read> of "
        "a picture its range, as in range=\"0 600\", or scale the mask with <remap>",
        input->attr->name, input->typed);
}

static bool complain_of_id(const subject *about, const edge *link, const char *id)
{
    loader *all = link->scope->loader;
    const table *ids = &link->scope->ids;
    suggestion search = {id, NULL};
    for (size_t i = 0; i < ids->room && all->suggestions_left > 0; i++, all->suggestions_left--)
        if (ids->slots[i].key)
            suggest(&search, ids->slots[i].key);
    const char *hint = table_get(&link->scope->params, id)
                           ? format("; a parameter goes in braces, as {%s}", id)
                           : did_you_mean(&search, "");
    return accept_value(about, link->attr->name, format("there is no node \"%s\"%s", id, hint));
}

static bool choose_port(const subject *about, edge *link, const string_list *ports, const char *id,
                        const char *port)
{
    suggestion search = {port ? port : "", NULL};
    for (link->port = 0; (size_t)link->port < ports->count; link->port++)
        if (!port || same(ports->items[link->port], port))
            return true;
    for (size_t i = 0; i < ports->count; i++)
        suggest(&search, ports->items[i]);
    if (!ports->count)
        return accept_value(about, link->attr->name, format("\"%s\" has no outputs", id));
    return accept_value(about, link->attr->name,
                        format("\"%s\" has no output \"%s\"%s", id, port,
                               did_you_mean(&search, format("; it has %s", joined(ports, "and")))));
}

string_list ports_of(const binding *named)
{
    string_list ports = {0};
    for (size_t i = 0; named->used && i < named->used->outputs.count; i++)
        APPEND(ports, named->used->outputs.items[i]->name);
    for (size_t i = 0; named->node && i < named->node->type->outputs.count; i++)
        APPEND(ports, named->node->type->outputs.items[i]->name);
    return ports;
}

/* Takes one step: to a node, a number, or the <input> or <output> that `*next` is set to. */
static bool follow(const subject *about, edge *link, binding **next)
{
    static const oro_attr number_rules = {.role = ORO_ROLE_FLOAT};
    const char *typed = link->typed;
    const bool is_like = link->attr->role != ORO_ROLE_INPUT;
    if (!typed || (is_like && same(typed, "world")))
        return true;
    link->is_number = !is_like && (isdigit((unsigned char)*typed) || strchr("+-.", *typed) ||
                                   starts_with(typed, "\u2212"));
    if (link->is_number)
        return accept_value(about, link->attr->name,
                            parse_number(typed, &number_rules, &link->number));

    const char *id = copy_bytes(typed, strcspn(typed, ".")), *port = strchr(typed, '.');
    binding *named = table_get(&link->scope->ids, id);
    if (!named)
        return complain_of_id(about, link, id);
    if (named->is_broken || (named->node && !named->node->type))
        return false;
    if (named->is_off) {
        link->port = 0;
        if (named->off_ports.count &&
            !choose_port(about, link, &named->off_ports, id, port ? port + 1 : NULL))
            return false;
        const bool is_passed_on = link->port == 0 && named->link.typed;
        *next = is_passed_on ? named : NULL;
        link->off = is_passed_on ? NULL : named;
        return true;
    }
    if (!named->node && !named->used) {
        *next = named;
        return accept_value(about, link->attr->name,
                            port ? format("\"%s\" is an input, and has no ports", id) : NULL);
    }
    const string_list ports = ports_of(named);
    if (!choose_port(about, link, &ports, id, port ? port + 1 : NULL))
        return false;
    link->from = named->node;
    *next = named->used ? named->used->outputs.items[link->port] : NULL;
    return true;
}

static bool check_type(const subject *about, const edge *link)
{
    const uint32_t given =
        link->from ? link->from->type->outputs.items[link->port]->types : ORO_HEIGHTMAP;
    if (link->attr->role != ORO_ROLE_INPUT && link->from && !(given & ORO_RASTER))
        return accept_value(about, link->attr->name, format("\"%s\" has no grid", link->typed));
    if (!link->typed || link->off || link->attr->role != ORO_ROLE_INPUT ||
        given & link->attr->types)
        return true;
    complain_of_mismatch(about, link, given);
    return false;
}

/* Makes an edge end where a resolved <input> or <output> does. */
static bool inherit(edge *link, const binding *alias)
{
    const edge *source = &alias->link;
    link->from = alias->node ? alias->node : source->from;
    link->port = alias->node ? 0 : source->port;
    link->is_number = !alias->node && source->is_number;
    link->number = source->number;
    link->off = alias->node ? NULL : source->off;
    if (!source->typed)
        link->typed = NULL;
    return !alias->is_broken;
}

/* Without recursion, since a chain of graphs that only pass their input on can be long. */
static void resolve_alias(binding *alias)
{
    LIST(binding *) chain = {0};
    while (alias && alias->state == LINK_UNSEEN) {
        binding *next = NULL;
        alias->state = LINK_WORKING;
        APPEND(chain, alias);
        alias->is_broken = alias->is_broken || !follow(&alias->about, &alias->link, &next);
        alias = alias->is_broken ? NULL : next;
    }
    if (alias && alias->state == LINK_WORKING) {
        complain(&alias->about, "\"%s\" leads back to itself in a cycle", alias->name);
        alias->is_broken = true;
    }
    while (chain.count) {
        binding *earlier = chain.items[--chain.count];
        if (alias && !inherit(&earlier->link, alias))
            earlier->is_broken = true;
        earlier->is_broken = earlier->is_broken || !check_type(&earlier->about, &earlier->link);
        earlier->state = LINK_READY;
        alias = earlier;
    }
}

static bool resolve(const graph_node *node, edge *link)
{
    binding *alias = NULL;
    if (!link->typed)
        return true;
    if (!follow(&node->about, link, &alias) || (alias && !inherit(link, alias))) {
        link->from = NULL;
        return false;
    }
    if (link->off)
        return accept_value(&node->about, link->attr->name, why_it_is_off(link->off));
    if (!link->typed && link->attr->preset) {
        link->typed = link->attr->preset;
        return follow(&node->about, link, &alias);
    }
    if (!link->typed && link->attr->role == ORO_ROLE_INPUT && !(link->attr->flags & ORO_OPTIONAL))
        return accept_value(&node->about, link->attr->name,
                            "it comes from an <input> that is not connected");
    return check_type(&node->about, link);
}

typedef struct {
    enum { UNSEEN, ON_THE_WAY, PLACED } state;
    size_t next_edge;
    int32_t chain; /* nodes in the longest chain that ends here */
} visit;

static void complain_of_cycle(graph_node *const *way, size_t length, const graph_node *start)
{
    text cycle = {0};
    size_t at = length;
    text_add(&cycle, "%s", start->id);
    do
        text_add(&cycle, " -> %s", way[--at]->id);
    while (way[at] != start);
    complain(&start->about, "it depends on itself in a cycle: %s", cycle.bytes);
}

static void place_node(graph_node *node, visit *visits)
{
    visit *own = &visits[node->index];
    for (size_t i = 0; i < edge_count(node); i++) {
        const graph_node *from = edge_at(node, i)->from;
        if (from && visits[from->index].chain > own->chain)
            own->chain = visits[from->index].chain;
        node->is_broken |= from && from->is_broken;
    }
    if (++own->chain > LONGEST_CHAIN && !node->is_broken) {
        complain(&node->about, "the chain of nodes that ends here is past the limit of %d",
                 LONGEST_CHAIN);
        node->is_broken = true;
    }
    own->state = PLACED;
}

static void sort_nodes(graph *result)
{
    const size_t count = result->nodes.count;
    visit *visits = NEW_ARRAY(visit, count);
    graph_node **way = NEW_ARRAY(graph_node *, count), **sorted = NEW_ARRAY(graph_node *, count);
    size_t length = 0, placed = 0;
    for (size_t start = 0; start < count; start++) {
        if (visits[start].state == UNSEEN)
            way[length++] = result->nodes.items[start];
        while (length) {
            graph_node *node = way[length - 1];
            visit *own = &visits[node->index];
            own->state = ON_THE_WAY;
            if (own->next_edge == edge_count(node)) {
                place_node(node, visits);
                sorted[placed++] = way[--length];
                continue;
            }
            graph_node *from = edge_at(node, own->next_edge++)->from;
            if (from && visits[from->index].state == UNSEEN) {
                way[length++] = from;
            } else if (from && visits[from->index].state == ON_THE_WAY &&
                       !(node->is_broken && from->is_broken)) {
                complain_of_cycle(way, length, from);
                node->is_broken = from->is_broken = true;
            }
        }
    }
    result->nodes.items = sorted;
    result->nodes.room = count;
    for (size_t i = 0; i < count; i++)
        sorted[i]->index = i;
}

void link_graph(loader *all)
{
    graph *result = all->graph;
    for (size_t i = 0; i < all->aliases.count; i++)
        resolve_alias(all->aliases.items[i]);
    for (size_t n = 0; n < result->nodes.count; n++) {
        graph_node *node = result->nodes.items[n];
        node->index = n;
        for (size_t i = 0; i < edge_count(node); i++)
            node->is_broken |= !resolve(node, edge_at(node, i));
        /* Their faults are told, but do not touch the node. An <output>'s is resolved by now. */
        for (size_t i = 0; i < node->severed.count; i++)
            if (node->severed.items[i]->attr != node->type->outputs.items[0])
                resolve(node, node->severed.items[i]);
    }
    sort_nodes(result);
    mark_dormant_nodes(result);
    for (size_t n = 0; (all->world_failed || all->has_stray_setting) && n < result->nodes.count;
         n++)
        result->nodes.items[n]->is_broken = true;
}

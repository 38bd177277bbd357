/* Turns a graph's elements into nodes and ports. */
#include "base/literal.h"
#include "base/path.h"
#include "base/port_type.h"
#include "graph/scope.h"

#include <ctype.h>
#include <math.h>

enum { MOST_NODES = 100000, SUGGESTION_BUDGET = 2000000 };

static const char *check_id(const char *id)
{
    if (!isalpha((unsigned char)*id) && !(*id & 0x80))
        return "it must start with a letter";
    if (has_control_character(id) || strpbrk(id, "./: "))
        return "it may hold no dot, slash, colon, space or control character";
    return same(id, "world") ? "\"world\" is reserved; choose another" : NULL;
}

binding *add_binding(scope *in, const element *from, const char *key, table *names)
{
    binding *added = NEW(binding);
    *added = (binding){.declared = from, .about = subject_of(in, from)};
    value name;
    if (!expand_named(in, from, key, &name) || !name.text)
        return added;
    added->name = name.text;
    accept_value(&added->about, key, check_id(name.text));
    binding *earlier = table_add(names, name.text, added);
    if (earlier && earlier->declared == from)
        return earlier;
    if (earlier)
        complain(&added->about, "line %d has that %s already", earlier->declared->line, key);
    return added;
}

static binding *add_port(scope *in, const element *from, const char *allowed, table *names)
{
    check_element(in, from, allowed);
    binding *port = add_binding(in, from, "name", names);
    if (!attribute_of(from, "name"))
        complain(&port->about, "\"name\" is missing");
    const char *type = attribute_of(from, "type");
    oro_attr *attr = NEW(oro_attr);
    *attr = (oro_attr){.name = port->name ? port->name : "",
                       .types = type ? type_named(trimmed(type)) : ORO_RASTER | ORO_GEOMETRY};
    int32_t index;
    if (!attr->types)
        port->is_broken =
            !accept_value(&port->about, "type", parse_choice(type, PORT_TYPES, &index));
    port->link = (edge){.attr = attr, .scope = in};
    APPEND(in->loader->aliases, port);
    return port;
}

/* Connects an <input> to what the <use> gives it, or else to its default. */
static binding *add_input(scope *in, const element *from, const element *use)
{
    binding *input = add_port(in, from, "name type default optional doc", &in->ids);
    if (!input->name)
        return input;
    if (table_get(&in->params, input->name) || word_index(USE_ATTRIBUTES, input->name) >= 0)
        complain(&input->about, "that name is reserved, or is a parameter's; rename it");
    if (!use && (input->node = bind_array(in, input))) {
        APPEND(in->loader->graph->nodes, input->node);
        return input;
    }
    value given = {0}, optional;
    if (use) {
        input->is_broken |= !expand_named(in->outer, use, input->name, &given);
        input->about = subject_of(in->outer, use);
    }
    if (given.text && *given.text)
        input->link.scope = in->outer;
    else
        input->is_broken |= !expand_named(in, from, "default", &given);
    input->link.typed = given.text && *given.text ? given.text : NULL;
    int32_t is_optional = 0;
    if (expand_named(in, from, "optional", &optional) && optional.text)
        accept_value(&input->about, "optional", parse_bool(optional.text, &is_optional));
    if (!input->link.typed && !is_optional && !input->is_broken) {
        complain(
            &input->about,
            use ? "the input \"%s\" is not connected"
                : "nothing connects \"%s\"; give it a default, or <use> this graph from another",
            input->name);
        input->is_broken = true;
    }
    return input;
}

/* The edge leads through a scope of its own, in which one name stands for that turn. */
static void feed_from_previous_turn(const scope *in, binding *input)
{
    scope *between = NEW(scope);
    binding *previous = NEW(binding);
    *between = (scope){.loader = in->loader};
    *previous = (binding){.name = "the turn before", .used = in->previous_turn};
    table_add(&between->ids, previous->name, previous);
    input->link.scope = between;
    input->link.typed = previous->name;
}

static void add_output(scope *in, const element *from, table *names)
{
    binding *output = add_port(in, from, "name from type doc", names);
    value source;
    output->is_broken |= !expand_named(in, from, "from", &source);
    output->link.typed = source.text;
    if (!source.text && !output->is_broken) {
        complain(&output->about, "\"from\" is missing");
        output->is_broken = true;
    }
    if (output->name)
        APPEND(in->outputs, output);
}

static void add_node(scope *in, const element *from)
{
    binding *named = add_binding(in, from, "id", &in->ids);
    if (named->is_broken)
        return;
    const node_type *type = find_node_type(in->loader->request->plugins, from->name);
    if (type && !find_attr(type->declared.attrs, type->declared.attr_count, "if") &&
        !is_switched_on(in, named)) {
        check_names_only(in, from, type);
        for (size_t i = 0; i < type->outputs.count; i++)
            APPEND(named->off_ports, type->outputs.items[i]->name);
        if (!named->is_broken)
            switch_off(in, named, type, main_input_of(type));
        return;
    }
    named->node = bind_node(in, from);
    anchor_survey(in->loader, named->node);
    if (named->name)
        named->node->id = format("%s%s", in->prefix, named->name);
    else if (table_add(&in->loader->made_up_ids, named->node->id, named))
        named->node->id = format("%s:%zu", named->node->id, in->loader->graph->nodes.count);
    named->node->about.node = named->node->id;
    replace_if_pinned(in, named, named->node->id);
    break_if_off(in->loader, named->node, named->node->id);
    APPEND(in->loader->graph->nodes, named->node);
}

void refuse_size(loader *all, place at, const char *limit)
{
    complain(&(subject){.at = at},
             "with its sub-graphs expanded, the graph is past the limit of %s", limit);
    all->is_too_large = true;
}

const binding *add_elements(scope *in, const element *use)
{
    loader *all = in->loader;
    const binding *first_input = NULL;
    table output_names = {0};
    for (size_t i = 0; i < in->param_list.count; i++)
        evaluate_param(in, in->param_list.items[i]);
    for (size_t i = 0; i < in->root->children.count && !all->is_too_large; i++) {
        const element *child = in->root->children.items[i];
        if (same(child->name, "param") || same(child->name, "world"))
            continue;
        if (same(child->name, "input")) {
            binding *input = add_input(in, child, use);
            if (!first_input && in->previous_turn)
                feed_from_previous_turn(in, input);
            first_input = first_input ? first_input : input;
        } else if (same(child->name, "output")) {
            add_output(in, child, &output_names);
        } else if (same(child->name, "require")) {
            add_requirement(in, child);
        } else if (++all->expanded > MOST_NODES) {
            refuse_size(all, subject_of(in, child).at, "100000 nodes");
        } else if (same(child->name, "use")) {
            add_use(in, child);
        } else {
            add_node(in, child);
        }
    }
    return first_input;
}

static void apply_settings(scope *top, const setting_list *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        suggestion search = {trimmed(settings->items[i].name), NULL};
        const subject setting = {.node = search.typed, .setting = OROGRAPH_SETTING_PARAM};
        param *wanted = table_get(&top->params, search.typed);
        if (wanted) {
            wanted->is_given = true;
            wanted->given_by = setting;
            wanted->result = (value){.text = trimmed(settings->items[i].value),
                                     .folder = settings->items[i].folder};
            continue;
        }
        for (size_t n = 0; n < top->param_list.count; n++)
            suggest(&search, top->param_list.items[n]->name);
        complain(&setting, "%s has no parameter \"%s\"%s", top->file, search.typed,
                 did_you_mean(&search, ""));
        top->loader->has_stray_setting = true;
    }
}

half_loaded begin_loading(const load_request *request)
{
    loader *all = NEW(loader);
    graph *result = NEW(graph);
    result->sea_level = NAN;
    *all = (loader){.request = request,
                    .graph = result,
                    .turn = -1,
                    .errors_before = error_count(),
                    .suggestions_left = SUGGESTION_BUDGET};
    half_loaded begun = {.loader = all};
    APPEND(result->files, request->file);
    result->root = parse_graph(request->file, &request->contents);
    if (!result->root)
        return begun;
    table_add(&all->documents, path_resolved(request->file), (void *)&result->root);

    scope *top = all->top = NEW(scope);
    *top = (scope){.loader = all, .root = result->root, .file = request->file, .prefix = ""};
    retire_attributes(top);
    check_element(top, top->root, "version doc");
    declare_params(top);
    apply_settings(top, &request->params);
    begin_world(top, &begun);
    return begun;
}

graph *finish_loading(const half_loaded *begun)
{
    loader *all = begun->loader;
    graph *result = all->graph;
    scope *top = all->top;
    if (!top)
        return result;
    finish_world(top, begun);
    add_elements(top, NULL);
    check_arrays(top);
    if (all->is_too_large) {
        result->nodes.count = result->switched_off.count = 0;
        return result;
    }
    link_graph(all);
    for (size_t i = 0; i < top->param_list.count; i++) {
        const param *each = top->param_list.items[i];
        APPEND(result->params,
               (graph_param){row_of_param(each->declared),
                             each->state == PARAM_READY ? each->result.text : NULL});
    }
    result->top = top;
    return result;
}

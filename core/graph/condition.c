/* Switching an element off, by its attribute `if` or by the caller, and what stands in for it. */
#include "base/literal.h"
#include "graph/scope.h"

const char *parse_condition(const char *typed, bool *holds)
{
    int32_t truth = 1;
    double number;
    const char *fault = parse_bool(typed, &truth);
    const bool is_number =
        fault && !parse_number(typed, &(oro_attr){.role = ORO_ROLE_DOUBLE}, &number);
    *holds = is_number ? number != 0 : fault || truth;
    return is_number ? NULL : fault;
}

bool is_switched_on(scope *in, binding *named)
{
    value typed;
    bool holds = true;
    named->is_broken =
        !expand_named(in, named->declared, "if", &typed) ||
        (typed.text && !accept_value(&named->about, "if", parse_condition(typed.text, &holds)));
    return holds && !named->is_broken;
}

void switch_off(scope *in, binding *named, const node_type *type, const char *main_input)
{
    const element *from = named->declared;
    named->is_off = true;
    graph_node *shown = NEW(graph_node);
    *shown = (graph_node){.id = named->name ? format("%s%s", in->prefix, named->name)
                                            : format("%s%s:%d", in->prefix, from->name, from->line),
                          .about = named->about,
                          .type = type};
    APPEND(in->loader->graph->switched_off, shown);

    value given = {0};
    named->is_broken = main_input && !expand_named(in, from, main_input, &given);
    if (!given.text || !*given.text)
        return;
    oro_attr *attr = NEW(oro_attr);
    *attr = (oro_attr){.name = main_input, .types = ORO_RASTER | ORO_GEOMETRY};
    named->link = (edge){.attr = attr, .typed = given.text, .scope = in};
    APPEND(in->loader->aliases, named);
}

void break_if_off(const loader *all, graph_node *node, const char *id)
{
    const subject about = helped_by(&node->about, OROGRAPH_SETTING_OFF);
    for (size_t i = 0; i < all->request->off.count; i++)
        if (same(all->request->off.items[i], id)) {
            complain(&about, "it has been switched off, and with it all that reads it");
            node->is_broken = true;
            return;
        }
}

const char *main_input_of(const node_type *type)
{
    if (!type->inputs.count || !type->outputs.count)
        return NULL;
    const oro_attr *in = type->inputs.items[0], *out = type->outputs.items[0];
    const bool stays_heights = in->types & out->types & ORO_HEIGHTMAP &&
                               out->kind == ORO_KIND_HEIGHT &&
                               !(type->declared.flags & (ORO_NO_MASK | ORO_GENERATOR));
    const bool stays_itself =
        in->types & out->types && (out->kind == ORO_KIND_SAME || out->types & ORO_GEOMETRY);
    return stays_heights || stays_itself ? in->name : NULL;
}

const char *why_it_is_off(const binding *named)
{
    const place *at = &named->about.at;
    return format("%s is switched off at %s:%d, and so gives %s", named->about.title, at->file,
                  at->line, named->link.typed ? "only its main input" : "nothing");
}

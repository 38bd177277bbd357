/* Fills a node from its element, as its type's table says. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/keywords.h"
#include "graph/scope.h"

#include <math.h>

/* An element being read into a struct. */
typedef struct {
    scope *in;
    graph_node *node;
    const element *from;
    subject about;
    const oro_attr *attrs;
    uint32_t count;
    char *self;
} target;

typedef union {
    float single;
    double number;
    int32_t integer;
    const char *text;
    oro_numbers numbers;
    oro_color color;
} parsed;

static const parsed *absent_value(uint32_t role, size_t *size)
{
    static const struct {
        size_t size;
        parsed absent;
    } roles[] = {
        [ORO_ROLE_FLOAT] = {sizeof(float), {.single = NAN}},
        [ORO_ROLE_DOUBLE] = {sizeof(double), {.number = NAN}},
        [ORO_ROLE_INT] = {sizeof(int32_t), {.integer = ORO_ABSENT}},
        [ORO_ROLE_BOOL] = {sizeof(int32_t), {.integer = ORO_ABSENT}},
        [ORO_ROLE_CHOICE] = {sizeof(int32_t), {.integer = ORO_ABSENT}},
        [ORO_ROLE_TEXT] = {sizeof(const char *), {.text = NULL}},
        [ORO_ROLE_FILE] = {sizeof(const char *), {.text = NULL}},
        [ORO_ROLE_NUMBERS] = {sizeof(oro_numbers), {.numbers = {NULL, 0}}},
        [ORO_ROLE_COLOR] = {sizeof(oro_color), {.color = {NAN, NAN, NAN, NAN}}},
    };
    *size = roles[role].size;
    return &roles[role].absent;
}

static const char *parse_value(const oro_attr *attr, const value *typed, parsed *result)
{
    const char *fault = NULL;
    double number = 0;
    int64_t integer = 0;
    switch (attr->role) {
    case ORO_ROLE_FLOAT:
        fault = parse_number(typed->text, attr, &number);
        result->single = (float)number;
        return fault;
    case ORO_ROLE_DOUBLE:
        return parse_number(typed->text, attr, &result->number);
    case ORO_ROLE_INT:
        fault = parse_integer(typed->text, attr, &integer);
        result->integer = (int32_t)integer;
        return fault || (integer > INT32_MIN && integer <= INT32_MAX)
                   ? fault
                   : format("%s does not fit in 32 bits", typed->text);
    case ORO_ROLE_BOOL:
        return parse_bool(typed->text, &result->integer);
    case ORO_ROLE_CHOICE:
        return parse_choice(typed->text, attr->choices, &result->integer);
    case ORO_ROLE_FILE:
        result->text = path_join(typed->folder, typed->text);
        return check_file_name(typed->text);
    case ORO_ROLE_NUMBERS:
        return parse_numbers(typed->text, attr, &result->numbers);
    case ORO_ROLE_COLOR:
        return parse_color(typed->text, &result->color);
    default:
        result->text = typed->text;
        return NULL;
    }
}

static void record(graph_node *node, const oro_attr *attr, const parsed *result, size_t size)
{
    digest_add_string(&node->attributes, attr->name);
    const bool is_file = attr->role == ORO_ROLE_FILE && result->text;
    const bool is_pattern =
        is_file && attr->flags & ORO_MAY_BE_PATTERN && strstr(result->text, "%x");
    node->has_pattern |= is_pattern;
    if (is_file && !is_pattern)
        APPEND(node->files, result->text);
    else if (is_file || (attr->role == ORO_ROLE_TEXT && result->text))
        digest_add_string(&node->attributes, format("=%s", result->text));
    else if (attr->role == ORO_ROLE_NUMBERS)
        digest_add(&node->attributes, result->numbers.values,
                   (size_t)result->numbers.count * sizeof(double));
    else
        digest_add(&node->attributes, result, size);
}

/* The attribute as written, or else its default. */
static bool look_up(const target *into, const oro_attr *attr, value *typed)
{
    const attribute written = {.name = attr->name, .value = attribute_of(into->from, attr->name)};
    const double sea_level = into->in->loader->graph->sea_level;
    const bool takes_sea = attr->flags & ORO_SEA_LEVEL && oro_given(sea_level);
    *typed = (value){.text = takes_sea ? number_text(sea_level) : attr->preset,
                     .folder = path_folder(into->in->file)};
    return !written.value || expand(into->in, &into->about, &written, typed);
}

static bool complain_of_absence(const target *into, const oro_attr *attr)
{
    const subject where = at_attribute(&into->about, attr->name);
    complain(&where, "\"%s\" is missing%s%s", attr->name, attr->doc ? ". " : "",
             attr->doc ? attr->doc : "");
    return false;
}

static bool bind_value(const target *into, const oro_attr *attr)
{
    value typed;
    size_t size;
    parsed result = *absent_value(attr->role, &size);
    if (!look_up(into, attr, &typed))
        return false;
    if (!typed.text && attr->flags & ORO_REQUIRED)
        return complain_of_absence(into, attr);
    if (typed.text && !accept_value(&into->about, attr->name, parse_value(attr, &typed, &result)))
        return false;
    memcpy(into->self + attr->offset, &result, size);
    record(into->node, attr, &result, size);
    return true;
}

static bool bind_edge(const target *into, const oro_attr *attr, edge *result)
{
    value typed;
    *result = (edge){.attr = attr, .scope = into->in};
    if (!look_up(into, attr, &typed))
        return false;
    /* An empty name leaves an input unconnected, so that an expression can choose. */
    result->typed = typed.text && *typed.text ? typed.text : attr->preset;
    return result->typed || attr->flags & ORO_OPTIONAL || attr->role != ORO_ROLE_INPUT ||
           complain_of_absence(into, attr);
}

static bool bind_input(const target *into, const oro_attr *attr)
{
    edge input;
    const bool is_sound = bind_edge(into, attr, &input);
    const int32_t port = (int32_t)into->node->inputs.count;
    if (into->self != into->node->self)
        memcpy(into->self + attr->offset, &port, sizeof port);
    APPEND(into->node->inputs, input);
    return is_sound;
}

static bool bind_table(const target *into, const attr_list *added);

static bool bind_children(const target *into, const oro_attr *attr)
{
    const element *parent = into->from;
    char *items = arena_alloc(parent->children.count, attr->child_size);
    oro_children children = {items, 0};
    bool is_sound = true;
    for (size_t i = 0; i < parent->children.count; i++) {
        const element *child = parent->children.items[i];
        if (!same(child->name, attr->name))
            continue;
        subject about = subject_of(into->in, child);
        about.title = format("%s, %s", into->about.title, about.title);
        about.node = into->about.node;
        digest_add_string(&into->node->attributes, attr->name);
        const target item = {into->in,
                             into->node,
                             child,
                             about,
                             attr->children,
                             attr->child_count,
                             items + children.count++ * attr->child_size};
        is_sound &= bind_table(&item, &(attr_list){0});
    }
    memcpy(into->self + attr->offset, &children, sizeof children);
    DIGEST_ADD(&into->node->attributes, children.count);
    return is_sound;
}

static bool is_among(const attr_list *attrs, const char *name)
{
    for (size_t i = 0; i < attrs->count; i++)
        if (same(attrs->items[i]->name, name))
            return true;
    return false;
}

static bool declares(const target *into, const char *name, bool as_child)
{
    for (uint32_t i = 0; i < into->count; i++)
        if (into->attrs[i].role != ORO_ROLE_OUTPUT &&
            (into->attrs[i].role == ORO_ROLE_CHILDREN) == as_child &&
            same(into->attrs[i].name, name))
            return true;
    return false;
}

static suggestion nearest_name(const target *into, const char *name, bool as_child)
{
    suggestion search = {name, NULL};
    for (uint32_t i = 0; i < into->count; i++)
        if (into->attrs[i].role != ORO_ROLE_OUTPUT &&
            (into->attrs[i].role == ORO_ROLE_CHILDREN) == as_child)
            suggest(&search, into->attrs[i].name);
    return search;
}

static bool check_names(const target *into, const attr_list *added)
{
    const int64_t errors_before = error_count();
    for (size_t i = 0; i < into->from->attributes.count; i++) {
        const char *name = into->from->attributes.items[i].name;
        if (declares(into, name, false) || is_among(added, name))
            continue;
        suggestion search = nearest_name(into, name, false);
        for (size_t n = 0; n < added->count; n++)
            suggest(&search, added->items[n]->name);
        complain_of_attribute(&into->about, &search);
    }
    for (size_t i = 0; i < into->from->children.count; i++) {
        const element *child = into->from->children.items[i];
        if (declares(into, child->name, true))
            continue;
        const suggestion search = nearest_name(into, child->name, true);
        subject where = into->about;
        where.at = subject_of(into->in, child).at;
        complain(&where, "it takes no <%s> inside%s", child->name,
                 did_you_mean(&search, "; is a closing / missing?"));
    }
    return error_count() == errors_before;
}

static bool bind_table(const target *into, const attr_list *added)
{
    bool is_sound = check_names(into, added);
    for (uint32_t i = 0; i < into->count; i++) {
        const oro_attr *attr = &into->attrs[i];
        if (attr->role == ORO_ROLE_INPUT)
            is_sound &= bind_input(into, attr);
        else if (attr->role != ORO_ROLE_OUTPUT && attr->role != ORO_ROLE_CHILDREN)
            is_sound &= bind_value(into, attr);
    }
    /* Last, so that the children's ports come after the node's own. */
    for (uint32_t i = 0; i < into->count; i++)
        if (into->attrs[i].role == ORO_ROLE_CHILDREN)
            is_sound &= bind_children(into, &into->attrs[i]);
    return is_sound;
}

static bool bind_host_attr(const target *into, const oro_attr *attr)
{
    graph_node *node = into->node;
    if (word_index("id if pinned", attr->name) >= 0)
        return true;
    if (same(attr->name, "mask"))
        return bind_edge(into, attr, &node->mask);
    if (same(attr->name, "like"))
        return bind_edge(into, attr, &node->like);
    value typed;
    if (!look_up(into, attr, &typed))
        return false;
    if (!typed.text)
        return true;
    const char *fault;
    if (same(attr->name, "seed"))
        fault = parse_seed(typed.text, &node->seed);
    else if (same(attr->name, "size"))
        fault = parse_number(typed.text, attr, &node->own_grid.size);
    else
        fault = parse_numbers(typed.text, attr,
                              same(attr->name, "samples") ? &node->own_grid.samples
                                                          : &node->own_grid.origin);
    return accept_value(&into->about, attr->name, fault);
}

static void complain_of_type_name(const scope *in, const graph_node *node, const char *name)
{
    const string_list *names = &in->loader->request->plugins->node_names;
    suggestion search = {name, NULL};
    for (size_t i = 0; i < names->count; i++)
        suggest(&search, names->items[i]);
    suggest_keywords(&search);
    subject where = node->about;
    where.title = NULL;
    const bool is_outsider = !search.best && strchr(name, '.');
    where.setting = is_outsider ? OROGRAPH_SETTING_PLUGIN_FOLDERS : OROGRAPH_NO_SETTING;
    if (search.best && same(search.best, name))
        complain(&where,
                 "the plugin that holds \"%s\" did not load, or its folder's index is stale", name);
    else
        complain(&where, "there is no node type \"%s\"%s", name,
                 did_you_mean(&search, is_outsider ? "; give its plugin's folder"
                                                   : "; \"orograph nodes\" lists them"));
}

static uint64_t mix_seed(const scope *in, const graph_node *node)
{
    const uint64_t seeds[] = {in->loader->graph->seed, in->seed, node->seed};
    digest mixed = {0};
    DIGEST_ADD(&mixed, seeds);
    digest_add_string(&mixed, node->type->declared.name);
    return mixed.low;
}

void check_names_only(scope *in, const element *from, const node_type *type)
{
    check_names(&(target){.in = in,
                          .from = from,
                          .about = subject_of(in, from),
                          .attrs = type->declared.attrs,
                          .count = type->declared.attr_count},
                &type->host_attrs);
}

graph_node *bind_node(scope *in, const element *from)
{
    graph_node *node = NEW(graph_node);
    node->about = subject_of(in, from);
    node->id = format("%s%s:%d", in->prefix, from->name, from->line);
    node->type = find_node_type(in->loader->request->plugins, from->name);
    if (!node->about.node)
        node->about.node = node->id;
    node->home = in->home;
    if (!node->type) {
        complain_of_type_name(in, node, from->name);
        node->is_broken = true;
        return node;
    }
    const oro_node_type *declared = &node->type->declared;
    node->self = arena_alloc(1, declared->self_size);
    const target into = {in,        node, from, node->about, declared->attrs, declared->attr_count,
                         node->self};
    bool is_sound = bind_table(&into, &node->type->host_attrs);
    for (size_t i = 0; i < node->type->host_attrs.count; i++)
        is_sound &= bind_host_attr(&into, node->type->host_attrs.items[i]);
    node->seed = mix_seed(in, node);
    node->is_broken = !is_sound;
    return node;
}

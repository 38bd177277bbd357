/* Expands a <use>, within limits. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/scope.h"

#include <inttypes.h>

enum { DEEPEST_USE = 64, MOST_USED_BYTES = 16 << 20, MOST_ID_BYTES = 64 << 20 };
enum { ENOUGH_ERRORS = 1000 };

static const oro_attr use_mask = ORO_INPUT("mask", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL);
static const oro_attr use_like = {.name = "like", .role = ORO_ROLE_TEXT};

/* The bytes of the shortest XML for an element, without its help. */
static size_t written_size(const element *one)
{
    size_t size = strlen("</>") + strlen(one->name);
    for (size_t i = 0; i < one->attributes.count; i++) {
        const attribute *written = &one->attributes.items[i];
        if (!same(written->name, "doc"))
            size += strlen(" =''") + strlen(written->name) + strlen(written->value);
    }
    for (size_t i = 0; i < one->children.count; i++)
        size += written_size(one->children.items[i]);
    return size;
}

/* Each use goes through its whole file again, and puts its id in front of every node's, so a few
 * small files can stand for gigabytes with hardly a node. False after a complaint. */
static bool charge_for_use(const scope *used, bool is_first_use)
{
    loader *all = used->loader;
    all->used_bytes += is_first_use ? 0 : written_size(used->root);
    all->id_bytes += strlen(used->prefix) * (1 + used->root->children.count);
    if (all->used_bytes > MOST_USED_BYTES)
        refuse_size(all, *used->used_from, "16 MiB of repeated sub-graphs");
    else if (all->id_bytes > MOST_ID_BYTES)
        refuse_size(all, *used->used_from, "64 MiB of ids");
    return !all->is_too_large;
}

/* What all turns of a <use> share. */
typedef struct {
    scope *in;
    binding *named;
    const char *path, *id;
    const element *root;
    bool is_new_file;
} usage;

static const element *first_child(const element *root, const char *kind)
{
    for (size_t i = 0; i < root->children.count; i++) {
        const element *child = root->children.items[i];
        if (same(child->name, kind) && attribute_of(child, "name"))
            return child;
    }
    return NULL;
}

/* Sets the path, which stays NULL if the file may be absent and is. False after a complaint. */
static bool find_file(usage *use, bool may_be_absent)
{
    const subject *about = &use->named->about;
    value name;
    if (!expand_named(use->in, about->written, "graph", &name))
        return false;
    const char *fault = name.text ? check_file_name(name.text) : "it is missing; name a graph file";
    if (fault)
        return may_be_absent || accept_value(about, "graph", fault);
    loader *all = use->in->loader;
    use->path =
        find_graph_file(all->request, name.text, name.folder, use->in->file, &all->graph->sought);
    if (use->path || may_be_absent)
        return true;
    subject where = at_attribute(about, "graph");
    where.setting = OROGRAPH_SETTING_INCLUDE_FOLDERS;
    complain(&where, "cannot find %s beside this file, in %s/lib or in an include folder",
             name.text, all->request->plugins->home[OROGRAPH_FOLDER_GRAPHS]);
    return false;
}

static bool load_file(usage *use)
{
    loader *all = use->in->loader;
    const size_t files_before = all->graph->files.count;
    use->root = load_document(all, use->path, &use->named->about);
    use->is_new_file = all->graph->files.count > files_before;
    return use->root != NULL;
}

static bool may_nest(const usage *use)
{
    int32_t depth = 0;
    for (const scope *outer = use->in; outer; outer = outer->outer, depth++)
        if (outer->root == use->root) {
            complain(&use->named->about, "%s uses itself", use->path);
            return false;
        }
    if (depth > DEEPEST_USE)
        complain(&use->named->about, "sub-graphs nest deeper than the limit of %d", DEEPEST_USE);
    return depth <= DEEPEST_USE;
}

static scope *open_scope(usage *use, const char *prefix)
{
    scope *used = NEW(scope);
    *used = (scope){.loader = use->in->loader,
                    .outer = use->in,
                    .root = use->root,
                    .file = use->path,
                    .used_from = &use->named->about.at,
                    .home = use->in->home,
                    .previous_turn = use->named->used,
                    .prefix = prefix};
    if (!charge_for_use(used, use->is_new_file))
        return NULL;
    retire_attributes(used);
    use->is_new_file = false;
    check_element(used, use->root, "version doc");
    declare_params(used);
    return used;
}

/* Sets the parameter that an attribute of <use> names, unless it names something else. */
static void pass_attribute(scope *used, const subject *about, const attribute *written)
{
    if (word_index(USE_ATTRIBUTES, written->name) >= 0)
        return;
    param *wanted = table_get(&used->params, written->name);
    if (wanted) {
        wanted->is_given = true;
        wanted->given_by = *about;
        if (!expand(used->outer, about, written, &wanted->result))
            wanted->state = PARAM_FAILED;
        return;
    }
    if (same(written->name, "pinned"))
        return;
    suggestion search = {written->name, NULL};
    const string_list own = split(USE_ATTRIBUTES, " ");
    for (size_t i = 0; i < own.count; i++)
        suggest(&search, own.items[i]);
    for (size_t i = 0; i < used->root->children.count; i++) {
        const element *child = used->root->children.items[i];
        const char *name = attribute_of(child, "name");
        if (name && (same(child->name, "input") || same(child->name, "param")))
            suggest(&search, trimmed(name));
        if (name && same(child->name, "input") && same(trimmed(name), written->name))
            return;
    }
    complain_of_attribute(about, &search);
}

/* Blends the last turn's first output with the first turn's first input. */
static void mask_use(const usage *use, scope *first, const binding *input, const edge *mask)
{
    const binding *named = use->named;
    if (!input || !input->name || !named->used->outputs.count) {
        complain(&named->about, "\"mask\" needs a graph with an <input> and an <output>");
        return;
    }
    binding *output = named->used->outputs.items[0];
    output->node = bind_blend(&named->about, &(edge){.typed = input->name, .scope = first},
                              &output->link, mask);
    output->node->id = output->node->about.node = use->id;
    output->node->is_broken = output->is_broken;
    APPEND(first->loader->graph->nodes, output->node);
}

/* The first turn is the same as a <use> that is not repeated. */
static uint64_t seed_of_turn(const usage *use, int64_t turn)
{
    value seed;
    uint64_t seeds[2] = {use->in->seed, 0};
    const bool is_stated = expand_named(use->in, use->named->declared, "seed", &seed) && seed.text;
    const bool inherits = is_stated && same(seed.text, "inherit");
    if (inherits && turn == 0)
        return use->in->seed;
    if (is_stated && !inherits)
        accept_value(&use->named->about, "seed", parse_seed(seed.text, &seeds[1]));
    digest mixed = {0};
    DIGEST_ADD(&mixed, seeds);
    if (turn > 0)
        DIGEST_ADD(&mixed, turn);
    return mixed.low;
}

/* Gives its first input, or NULL. */
static const binding *expand_turn(const usage *use, scope *used, int64_t turn)
{
    const element *from = use->named->declared;
    for (size_t i = 0; i < from->attributes.count; i++)
        pass_attribute(used, &use->named->about, &from->attributes.items[i]);
    used->seed = seed_of_turn(use, turn);
    value like;
    if (expand_named(use->in, from, "like", &like) && like.text && *like.text)
        used->home = (edge){.attr = &use_like, .typed = like.text, .scope = use->in};
    return add_elements(used, from);
}

/* A `count` of -1 is once, without repeat.index. */
static void expand_turns(usage *use, int64_t count)
{
    loader *all = use->in->loader;
    binding *named = use->named;
    const int64_t outer_turn = all->turn, errors = error_count();
    const binding *first_input = NULL;
    scope *first = NULL;
    /* A later turn would only repeat the errors. */
    for (int64_t turn = 0; turn == 0 || (turn < count && error_count() == errors); turn++) {
        all->turn = count < 0 ? outer_turn : turn;
        all->expanded += turn > 0;
        scope *used = open_scope(use, count < 0 ? format("%s/", use->id)
                                                : format("%s/%" PRId64 "/", use->id, turn));
        if (!used)
            break;
        const binding *input = expand_turn(use, used, turn);
        first_input = first ? first_input : input;
        first = first ? first : used;
        named->used = used;
        if (count >= 0)
            APPEND(named->turns, used);
    }
    all->turn = outer_turn;
    named->is_broken = !first;
    value mask;
    if (first && expand_named(use->in, named->declared, "mask", &mask) && mask.text && *mask.text)
        mask_use(use, first, first_input,
                 &(edge){.attr = &use_mask, .typed = mask.text, .scope = use->in});
}

/* False after a complaint. */
static bool count_turns(const usage *use, int64_t *count)
{
    static const oro_attr rules = {.role = ORO_ROLE_INT, .min = "0", .max = "100000"};
    const subject *about = &use->named->about;
    value typed;
    if (!expand_named(use->in, about->written, "repeat", &typed) ||
        (typed.text && !accept_value(about, "repeat", parse_integer(typed.text, &rules, count))))
        return false;
    const bool has_both = first_child(use->root, "input") && first_child(use->root, "output");
    return accept_value(about, "repeat",
                        typed.text && !has_both ? "it needs a graph with an <input> and an <output>"
                                                : NULL);
}

/* Without its file, the main input can only be guessed at by its usual name. */
static void switch_use_off(const usage *use)
{
    const element *root = use->root;
    for (size_t i = 0; root && i < root->children.count; i++)
        if (same(root->children.items[i]->name, "output") &&
            attribute_of(root->children.items[i], "name"))
            APPEND(use->named->off_ports, trimmed_attribute(root->children.items[i], "name"));
    const element *input = root ? first_child(root, "input") : NULL,
                  *output = root ? first_child(root, "output") : NULL;
    const char *takes = input ? trimmed_attribute(input, "type") : NULL,
               *gives = output ? trimmed_attribute(output, "type") : NULL;
    const bool is_filter = input && output && (!takes || !gives || same(takes, gives));
    switch_off(use->in, use->named, NULL,
               !root       ? "in"
               : is_filter ? trimmed_attribute(input, "name")
                           : NULL);
}

/* False after a complaint. */
static bool resolve_use(usage *use, int64_t *count)
{
    const element *from = use->named->declared;
    value condition;
    bool holds = true;
    if (!expand_named(use->in, from, "if", &condition))
        return false;
    if (condition.text &&
        !accept_value(&use->named->about, "if", parse_condition(condition.text, &holds)))
        return false;
    if (!find_file(use, !holds) || (use->path && !load_file(use)))
        return false;
    const bool is_on = holds && use->root;
    *count = is_on ? -1 : 0;
    return !is_on || (count_turns(use, count) && (*count == 0 || may_nest(use)));
}

void add_use(scope *in, const element *from)
{
    binding *named = add_binding(in, from, "id", &in->ids);
    usage use = {.in = in,
                 .named = named,
                 .id = named->name ? format("%s%s", in->prefix, named->name)
                                   : format("%suse:%d", in->prefix, from->line)};
    int64_t count;
    /* Every further use of a faulty file would repeat all of its errors. */
    named->is_broken =
        error_count() - in->loader->errors_before >= ENOUGH_ERRORS || !resolve_use(&use, &count);
    if (named->is_broken)
        return;
    if (from->children.count)
        complain(&named->about, "it takes no <%s> inside; is a closing / missing?",
                 from->children.items[0]->name);
    if (count == 0)
        switch_use_off(&use);
    else
        expand_turns(&use, count);
    if (named->used)
        replace_if_pinned(in, named, use.id);
}

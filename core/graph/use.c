/* Expands a <use>, within limits. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/scope.h"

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

static scope *open_scope(scope *in, const element *use, const binding *named)
{
    /* Every further use of a faulty file would repeat all of its errors. */
    if (error_count() - in->loader->errors_before >= ENOUGH_ERRORS)
        return NULL;
    value name;
    if (!expand_named(in, use, "graph", &name) ||
        !accept_value(&named->about, "graph",
                      name.text ? check_file_name(name.text) : "it is missing; name a graph file"))
        return NULL;
    const load_request *request = in->loader->request;
    const char *path = find_graph_file(request, name.text, name.folder, &in->loader->graph->sought);
    if (!path) {
        subject where = at_attribute(&named->about, "graph");
        where.setting = OROGRAPH_SETTING_INCLUDE_FOLDERS;
        complain(&where, "cannot find %s beside this file, in %s/lib or in an include folder",
                 name.text, request->plugins->home[OROGRAPH_FOLDER_GRAPHS]);
        return NULL;
    }
    const size_t files_before = in->loader->graph->files.count;
    const element *root = load_document(in->loader, path, &named->about);
    int32_t depth = 0;
    for (const scope *outer = in; root && outer; outer = outer->outer, depth++)
        if (outer->root == root) {
            complain(&named->about, "%s uses itself", path);
            return NULL;
        }
    if (depth > DEEPEST_USE)
        complain(&named->about, "sub-graphs nest deeper than the limit of %d", DEEPEST_USE);
    if (!root || depth > DEEPEST_USE)
        return NULL;
    scope *used = NEW(scope);
    *used = (scope){.loader = in->loader,
                    .outer = in,
                    .root = root,
                    .file = path,
                    .version = version_of(root),
                    .used_from = &named->about.at,
                    .home = in->home,
                    .prefix = named->name ? format("%s%s/", in->prefix, named->name)
                                          : format("%suse:%d/", in->prefix, use->line)};
    if (!charge_for_use(used, in->loader->graph->files.count > files_before))
        return NULL;
    check_element(used, root, "version doc");
    declare_params(used);
    return used;
}

/* Sets the parameter that an attribute of <use> names, unless it names something else. */
static void pass_attribute(scope *used, const subject *about, const attribute *written)
{
    static const char *const own[] = {"id", "graph", "seed", "mask", "like"};
    param *wanted = table_get(&used->params, written->name);
    if (wanted) {
        wanted->is_given = true;
        wanted->given_by = *about;
        if (!expand(used->outer, about, written, &wanted->result))
            wanted->state = PARAM_FAILED;
        return;
    }
    suggestion search = {written->name, NULL};
    for (size_t i = 0; i < ORO_COUNT(own); i++)
        suggest(&search, own[i]);
    for (size_t i = 0; i < used->root->children.count; i++) {
        const element *child = used->root->children.items[i];
        const char *name = attribute_of(child, "name");
        if (name && (same(child->name, "input") || same(child->name, "param")))
            suggest(&search, trimmed(name));
        if (name && same(child->name, "input") && same(trimmed(name), written->name))
            return;
    }
    if (!search.best || !same(search.best, written->name))
        complain_of_attribute(about, &search);
}

static void mask_use(scope *used, const binding *named, const binding *input, const edge *mask)
{
    if (!input || !input->name || !used->outputs.count) {
        complain(&named->about, "\"mask\" needs a graph with an <input> and an <output>");
        return;
    }
    binding *output = used->outputs.items[0];
    output->node = bind_blend(&named->about, &(edge){.typed = input->name, .scope = used},
                              &output->link, mask);
    output->node->id = copy_bytes(used->prefix, strlen(used->prefix) - 1);
    output->node->about.node = output->node->id;
    output->node->is_broken = output->is_broken;
    APPEND(used->loader->graph->nodes, output->node);
}

void add_use(scope *in, const element *from)
{
    binding *named = add_binding(in, from, "id", &in->ids);
    scope *used = named->used = open_scope(in, from, named);
    named->is_broken = !used;
    if (!used)
        return;
    if (from->children.count)
        complain(&named->about, "it takes no <%s> inside; is a closing / missing?",
                 from->children.items[0]->name);
    for (size_t i = 0; i < from->attributes.count; i++)
        pass_attribute(used, &named->about, &from->attributes.items[i]);

    value seed, like, mask;
    uint64_t seeds[2] = {in->seed, 0};
    if (expand_named(in, from, "seed", &seed) && seed.text)
        accept_value(&named->about, "seed", parse_seed(seed.text, &seeds[1]));
    digest mixed = {0};
    DIGEST_ADD(&mixed, seeds);
    used->seed = mixed.low;
    if (expand_named(in, from, "like", &like) && like.text && *like.text)
        used->home = (edge){.attr = &use_like, .typed = like.text, .scope = in};

    const binding *input = add_elements(used, from);
    if (expand_named(in, from, "mask", &mask) && mask.text && *mask.text)
        mask_use(used, named, input, &(edge){.attr = &use_mask, .typed = mask.text, .scope = in});
}

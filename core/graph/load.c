/* Reads a graph file and expands the sub-graphs that it uses. */
#include "base/path.h"
#include "graph/literal.h"
#include "graph/scope.h"
#include "plugin/home.h"

#include <ctype.h>
#include <errno.h>

enum { FILE_LIMIT = 64 << 20, MOST_NODES = 100000, DEEPEST_USE = 64, SUGGESTION_BUDGET = 2000000 };
enum { MOST_USED_BYTES = 16 << 20, MOST_ID_BYTES = 64 << 20, ENOUGH_ERRORS = 1000 };

static const oro_attr use_mask = ORO_INPUT("mask", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL);
static const oro_attr use_like = {.name = "like", .role = ORO_ROLE_TEXT};

static const element *parse_graph(const char *path, text contents)
{
    const element *root = parse_xml(path, contents);
    if (!root)
        return NULL;
    const subject where = {{path, root->line, NULL}, NULL};
    const char *version = attribute_of(root, "version");
    if (!same(root->name, "graph"))
        complain(&where, "the outermost element is <%s>; it must be <graph version=\"1\">",
                 root->name);
    else if (!version)
        complain(&where, "<graph> has no version; write <graph version=\"1\">");
    else if (!same(trimmed(version), "1") && !same(trimmed(version), "1.0"))
        complain(&where,
                 "this graph has version \"%s\", but orograph " PACKAGE_VERSION
                 " reads version 1; upgrade orograph",
                 version);
    else
        return root;
    return version ? NULL : same(root->name, "graph") ? root : NULL;
}

const element *read_graph_file(const char *path, const subject *wanted_by)
{
    text contents = {0};
    if (read_file(path, FILE_LIMIT, &contents))
        return parse_graph(path, contents);
    complain(wanted_by, "cannot read %s: %s", path,
             errno == EFBIG ? "a graph file is limited to 64 MiB" : strerror(errno));
    return NULL;
}

static const element *document(loader *all, const char *path, const subject *wanted_by)
{
    const element **slot = NEW(const element *);
    const element **earlier = table_add(&all->documents, path_resolved(path), (void *)slot);
    if (earlier)
        return *earlier;
    APPEND(all->graph->files, path);
    return *slot = read_graph_file(path, wanted_by);
}

static const char *check_id(const char *id)
{
    if (!isalpha((unsigned char)*id) && !(*id & 0x80))
        return "it must start with a letter";
    if (has_control_character(id) || strpbrk(id, "./: "))
        return "it may hold no dot, slash, colon, space or control character";
    return same(id, "world") ? "\"world\" is reserved; choose another" : NULL;
}

/* Registers an element under the attribute `key`, if it has that. */
static binding *add_binding(scope *in, const element *from, const char *key, table *names)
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
            !accept_value(&port->about, "type",
                          parse_choice(type, "heightmap layers mesh paths points cells", &index));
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
    if (table_get(&in->params, input->name) || same(input->name, "id") ||
        same(input->name, "graph") || same(input->name, "seed") || same(input->name, "mask") ||
        same(input->name, "like"))
        complain(&input->about, "that name is reserved, or is a parameter's");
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
    named->node = bind_node(in, from);
    if (named->name)
        named->node->id = format("%s%s", in->prefix, named->name);
    else if (table_add(&in->loader->made_up_ids, named->node->id, named))
        named->node->id = format("%s:%zu", named->node->id, in->loader->graph->nodes.count);
    APPEND(in->loader->graph->nodes, named->node);
}

static void refuse_size(loader *all, place at, const char *limit)
{
    complain(&(subject){at, NULL},
             "with its sub-graphs expanded, the graph is past the limit of %s", limit);
    all->is_too_large = true;
}

static void add_use(scope *in, const element *from);

/* Returns the first <input>, or NULL. */
static const binding *add_elements(scope *in, const element *use)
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
            const binding *input = add_input(in, child, use);
            first_input = first_input ? first_input : input;
        } else if (same(child->name, "output")) {
            add_output(in, child, &output_names);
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

const char *find_graph_file(const char *name, const char *folder, const string_list *includes)
{
    const char *path = path_join(folder, name);
    for (size_t i = 0; i < includes->count && !is_file(path); i++)
        path = path_join(includes->items[i], name);
    if (!is_file(path))
        path = path_join(path_join(home_folder(HOME_GRAPHS), "lib"), name);
    return is_file(path) ? path : NULL;
}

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
    const char *path = find_graph_file(name.text, name.folder, &in->loader->request->includes);
    if (!path) {
        APPEND(in->loader->graph->sought_files, path_join(name.folder, name.text));
        complain(&named->about, "cannot find %s beside this file, in an -I folder or in %s/lib",
                 name.text, home_folder(HOME_GRAPHS));
        return NULL;
    }
    const size_t files_before = in->loader->graph->files.count;
    const element *root = document(in->loader, path, &named->about);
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
    output->node->is_broken = output->is_broken;
    APPEND(used->loader->graph->nodes, output->node);
}

static void add_use(scope *in, const element *from)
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

static void apply_defines(scope *top, const string_list *defines)
{
    const subject flag = {{"orograph", 0, NULL}, "-D"};
    for (size_t i = 0; i < defines->count; i++) {
        const char *define = defines->items[i];
        const size_t length = strcspn(define, "=");
        suggestion search = {trimmed(copy_bytes(define, length)), NULL};
        param *wanted = table_get(&top->params, search.typed);
        if (wanted) {
            wanted->is_given = true;
            wanted->given_by = flag;
            wanted->result =
                (value){.text = trimmed(define + length + (define[length] != '\0')), .folder = "."};
            continue;
        }
        for (size_t n = 0; n < top->param_list.count; n++)
            suggest(&search, top->param_list.items[n]->name);
        complain(&flag, "%s has no parameter \"%s\"%s", top->file, search.typed,
                 did_you_mean(&search, ""));
    }
}

graph *load_graph(const load_request *request)
{
    loader *all = NEW(loader);
    graph *result = NEW(graph);
    *all = (loader){.request = request,
                    .graph = result,
                    .errors_before = error_count(),
                    .suggestions_left = SUGGESTION_BUDGET};
    text contents = {0};
    if (request->contents)
        text_add(&contents, "%s", request->contents);
    result->root = request->contents ? parse_graph(request->file, contents)
                                     : document(all, request->file, NULL);
    if (!result->root)
        return result;

    scope *top = NEW(scope);
    *top = (scope){.loader = all, .root = result->root, .file = request->file, .prefix = ""};
    check_element(top, top->root, "version doc");
    declare_params(top);
    apply_defines(top, &request->defines);
    load_world(top);
    add_elements(top, NULL);
    if (all->is_too_large) {
        result->nodes.count = 0;
        return result;
    }
    link_graph(all);
    for (size_t i = 0; i < top->param_list.count; i++)
        APPEND(result->params,
               (attribute){top->param_list.items[i]->name, top->param_list.items[i]->result.text});
    for (size_t i = 0; i < top->outputs.count; i++)
        APPEND(result->outputs,
               (graph_output){top->outputs.items[i]->name, top->outputs.items[i]->link});
    return result;
}

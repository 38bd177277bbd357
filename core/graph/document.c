/* Finds graph files, and reads each once, whichever release stored it. */
#include "base/inputs.h"
#include "base/path.h"
#include "graph/scope.h"

#include <errno.h>

enum { FILE_LIMIT = 64 << 20, LATEST_VERSION = 2 };

/* An attribute that a stored graph may hold, but that its node no longer has. It is dropped, unless
 * it has the value `was`: then `becomes` takes its place. */
typedef struct {
    const char *node, *name, *why, *was;
    attribute becomes;
} retirement;

static const retirement retired[] = {
    {"carve", "channel", .why = "only rivers get a trough"},
    {"erode", "method", .why = "there is one method"},
    {"export", "poses", .why = "props always have poses"},
    {"gullies", "bounded", .why = "gullies are always bounded"},
    {"read", "placing", .why = "a survey goes to its place on Earth unless it is given an origin",
     .was = "origin", .becomes = {.name = "origin", .value = "0 0"}},
};

static const text *text_given_for(const load_request *request, const char *path)
{
    const char *resolved = request->sub_graphs.count ? path_resolved(path) : NULL;
    for (size_t i = 0; i < request->sub_graphs.count; i++)
        if (same(path_key(request->sub_graphs.items[i].path), path_key(resolved)))
            return &request->sub_graphs.items[i].contents;
    return NULL;
}

static bool is_there(const load_request *request, const char *path, stamp_list *tried)
{
    bool is_stamped = !tried;
    for (size_t i = tried ? tried->count : 0; i-- > 0 && !is_stamped;)
        is_stamped = same(tried->items[i].path, path);
    if (!is_stamped)
        APPEND(*tried, stamp_input_file(path, request->stamps_exactly));
    return is_file(path) || text_given_for(request, path) || find_supplied(path);
}

static bool are_one_file(const char *a, const char *b)
{
    return same(path_key(path_name(a)), path_key(path_name(b))) &&
           same(path_key(path_resolved(a)), path_key(path_resolved(b)));
}

const char *find_graph_file(const load_request *request, const char *name, const char *folder,
                            const char *user, stamp_list *tried)
{
    string_list folders = {0};
    APPEND(folders, folder);
    for (size_t i = 0; i < request->includes.count; i++)
        APPEND(folders, request->includes.items[i]);
    APPEND(folders, path_join(request->plugins->home[OROGRAPH_FOLDER_GRAPHS], "lib"));
    const char *itself = NULL;
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(folders.items[i], name);
        if (user && are_one_file(path, user))
            itself = path;
        else if (is_there(request, path, tried))
            return path;
    }
    return itself;
}

/* 0 for one that is unknown. */
static int32_t version_named(const char *name)
{
    for (int32_t version = 1; version <= LATEST_VERSION; version++)
        if (same(name, format("%d", version)) || same(name, format("%d.0", version)))
            return version;
    return 0;
}

static int32_t version_of(const element *root)
{
    const char *version = trimmed_attribute(root, "version");
    return version ? version_named(version) : LATEST_VERSION;
}

const element *parse_graph(const char *path, const text *contents)
{
    if (contents->length > FILE_LIMIT) {
        complain(IN_FILE(path, 0), "a graph is limited to 64 MiB");
        return NULL;
    }
    const element *root = parse_xml(path, contents);
    if (!root)
        return NULL;
    const subject where = {.at = {path, root->line, root->column, NULL}, .written = root},
                  at_version = at_attribute(&where, "version");
    const char *version = attribute_of(root, "version");
    if (!same(root->name, "graph"))
        complain(&where, "the outermost element is <%s>; it must be <graph version=\"2\">",
                 root->name);
    else if (!version)
        complain(&where, "<graph> has no version; write <graph version=\"2\">");
    else if (!version_of(root))
        complain(&at_version,
                 "this graph has version \"%s\", but orograph " PACKAGE_VERSION
                 " reads versions 1 and 2; upgrade orograph",
                 version);
    return same(root->name, "graph") && version_of(root) ? root : NULL;
}

static ORO_PRINTF(2, 3) void note_about(const subject *about, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(OROGRAPH_NOTE, about, format, arguments);
    va_end(arguments);
}

static void retire(const scope *in, element *from, const retirement *row)
{
    const subject owner = subject_of(in, from), about = at_attribute(&owner, row->name);
    const attribute *heir = &row->becomes;
    const bool has_heir = row->was && same(trimmed_attribute(from, row->name), row->was) &&
                          !attribute_of(from, heir->name);
    note_about(&about, "\"%s\" is retired, since %s; %s", row->name, row->why,
               has_heir ? format("write %s=\"%s\" in its place", heir->name, heir->value)
                        : "remove it");
    attribute *written = from->attributes.items;
    while (!same(written->name, row->name))
        written++;
    if (has_heir)
        *written = (attribute){heir->name, heir->value, written->line, written->column};
    else
        memmove(written, written + 1,
                (size_t)(from->attributes.items + --from->attributes.count - written) *
                    sizeof *written);
}

void retire_attributes(const scope *in)
{
    for (size_t i = 0; i < in->root->children.count; i++)
        for (const retirement *row = retired; row < retired + ORO_COUNT(retired); row++) {
            element *child = in->root->children.items[i];
            if (!same(child->name, row->node) || !attribute_of(child, row->name))
                continue;
            const node_type *type = find_node_type(in->loader->request->plugins, row->node);
            if (type && !find_attr(type->declared.attrs, type->declared.attr_count, row->name))
                retire(in, child, row);
        }
}

bool read_graph_text(const load_request *request, const char *path, const subject *wanted_by,
                     text *contents)
{
    const text *given = text_given_for(request, path);
    const supplied_file *supplied = given ? NULL : find_supplied(path);
    if (given || supplied)
        text_add_bytes(contents, given ? given->bytes : supplied->bytes,
                       given ? given->length : supplied->size);
    if (given || supplied || read_file(path, FILE_LIMIT, contents))
        return true;
    complain(wanted_by, "cannot read %s: %s", path,
             errno == EFBIG ? "a graph file is limited to 64 MiB" : strerror(errno));
    return false;
}

const element *load_document(loader *all, const char *path, const subject *wanted_by)
{
    const element **slot = NEW(const element *);
    const element **earlier = table_add(&all->documents, path_resolved(path), (void *)slot);
    if (earlier)
        return *earlier;
    APPEND(all->graph->files, path);
    text contents = {0};
    return *slot = read_graph_text(all->request, path, wanted_by, &contents)
                       ? parse_graph(path, &contents)
                       : NULL;
}

/* Finds graph files, and reads each once. */
#include "base/path.h"
#include "graph/scope.h"

#include <errno.h>

enum { FILE_LIMIT = 64 << 20, LATEST_VERSION = 2 };

static bool is_there(const load_request *request, const char *path, stamp_list *tried)
{
    bool is_stamped = !tried;
    for (size_t i = tried ? tried->count : 0; i-- > 0 && !is_stamped;)
        is_stamped = same(tried->items[i].path, path);
    if (!is_stamped)
        APPEND(*tried, stamp_file(path, request->stamps_exactly));
    return is_file(path);
}

const char *find_graph_file(const load_request *request, const char *name, const char *folder,
                            stamp_list *tried)
{
    const string_list *includes = &request->includes;
    for (size_t i = 0; i <= includes->count + 1; i++) {
        const char *path =
            path_join(i == 0 ? folder
                      : i <= includes->count
                          ? includes->items[i - 1]
                          : path_join(request->plugins->home[OROGRAPH_FOLDER_GRAPHS], "lib"),
                      name);
        if (is_there(request, path, tried))
            return path;
    }
    return NULL;
}

/* 0 for one that is unknown. */
static int32_t version_named(const char *name)
{
    for (int32_t version = 1; version <= LATEST_VERSION; version++)
        if (same(name, format("%d", version)) || same(name, format("%d.0", version)))
            return version;
    return 0;
}

int32_t version_of(const element *root)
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

bool read_graph_text(const char *path, const subject *wanted_by, text *contents)
{
    if (read_file(path, FILE_LIMIT, contents))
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
    return *slot =
               read_graph_text(path, wanted_by, &contents) ? parse_graph(path, &contents) : NULL;
}

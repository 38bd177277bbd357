/* Finds graph files, and reads each once. */
#include "base/path.h"
#include "graph/scope.h"
#include "plugin/home.h"

#include <errno.h>

enum { FILE_LIMIT = 64 << 20 };

const char *find_graph_file(const char *name, const char *folder, const string_list *includes)
{
    const char *path = path_join(folder, name);
    for (size_t i = 0; i < includes->count && !is_file(path); i++)
        path = path_join(includes->items[i], name);
    if (!is_file(path))
        path = path_join(path_join(home_folder(HOME_GRAPHS), "lib"), name);
    return is_file(path) ? path : NULL;
}

const element *parse_graph(const char *path, text contents)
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

const element *load_document(loader *all, const char *path, const subject *wanted_by)
{
    const element **slot = NEW(const element *);
    const element **earlier = table_add(&all->documents, path_resolved(path), (void *)slot);
    if (earlier)
        return *earlier;
    APPEND(all->graph->files, path);
    return *slot = read_graph_file(path, wanted_by);
}

/* What elements there are, and what they take. */
#include "api/context.h"

const char *const *orograph_type_names(orograph_context *context)
{
    static const char *const none[] = {NULL};
    return context->keywords ? context->shared.plugins.node_names.items : none;
}

const orograph_type *const *orograph_keywords(orograph_context *context)
{
    static const orograph_type *const none[] = {NULL};
    return context->keywords ? context->keywords : none;
}

typedef struct {
    orograph_context *context;
    const char *name, *folder, *path;
    const orograph_type *found;
} search;

static void find_type(void *data)
{
    search *asked = data;
    const node_type *type = find_node_type(&asked->context->shared.plugins, asked->name);
    asked->found = type ? &type->described : NULL;
}

const orograph_type *orograph_find_type(orograph_context *context, const char *name)
{
    search asked = {.context = context, .name = name};
    call_on_context(context, find_type, &asked);
    return asked.found;
}

static load_request request_of(const orograph_context *context)
{
    return (load_request){.plugins = &context->shared.plugins, .includes = includes_of(context)};
}

static void find_graph(void *data)
{
    search *asked = data;
    const load_request request = request_of(asked->context);
    const char *path = find_graph_file(&request, asked->name, asked->folder, NULL, NULL);
    asked->path = path ? format("%s", path) : NULL;
}

const char *orograph_find_graph(orograph_context *context, const char *name, const char *folder)
{
    search asked = {.context = context, .name = name, .folder = folder ? folder : "."};
    call_on_context(context, find_graph, &asked);
    return asked.path;
}

const orograph_type *describe_used_graph(const load_request *request, const char *name,
                                         const char *folder)
{
    const char *path = find_graph_file(request, name, folder ? folder : ".", request->file, NULL);
    path = path ? path : name;
    text contents = {0};
    const element *root =
        read_graph_text(request, path, NULL, &contents) ? parse_graph(path, &contents) : NULL;
    if (!root)
        give_up(OROGRAPH_INVALID);
    return describe_graph(root, format("%s", name));
}

static void describe(void *data)
{
    search *asked = data;
    const load_request request = request_of(asked->context);
    asked->found = describe_used_graph(&request, asked->name, asked->folder);
}

orograph_status orograph_describe_graph(orograph_context *context, const char *name,
                                        const char *folder, const orograph_type **type)
{
    search asked = {.context = context, .name = name, .folder = folder};
    const orograph_status status = call_on_context(context, describe, &asked);
    *type = asked.found;
    return status;
}

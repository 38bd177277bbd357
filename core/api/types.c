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
    const char *name, *folder;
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

static void find_graph(void *data)
{
    search *asked = data;
    const load_request request = {.plugins = &asked->context->shared.plugins,
                                  .includes = asked->context->includes};
    const char *path = find_graph_file(&request, asked->name, asked->folder, NULL);
    path = path ? path : asked->name;
    text contents = {0};
    const element *root =
        read_graph_text(path, NULL, &contents) ? parse_graph(path, &contents) : NULL;
    if (!root)
        give_up(OROGRAPH_INVALID);
    asked->found = describe_graph(root, format("%s", asked->name));
}

orograph_status orograph_describe_graph(orograph_context *context, const char *name,
                                        const char *folder, const orograph_type **type)
{
    search asked = {.context = context, .name = name, .folder = folder ? folder : "."};
    const orograph_status status = call_on_context(context, find_graph, &asked);
    *type = asked.found;
    return status;
}

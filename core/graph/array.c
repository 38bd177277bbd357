/* The node behind an <input> to which the caller has given an array. */
#include "base/port_type.h"
#include "graph/scope.h"

typedef struct {
    const given_array *given;
} array_node;

static const oro_attr attrs[] = {ORO_OUTPUT("height", ORO_RASTER, .doc = "The caller's array.")};

static uint32_t type_of(const given_array *given)
{
    return given->array.names ? ORO_LAYERS : ORO_HEIGHTMAP;
}

static void array_prepare(void *self, oro_node *node)
{
    const given_array *given = ((const array_node *)self)->given;
    const oro_grid *world = node->world;
    oro_grid grid = given->array.grid;
    if (grid.spacing == 0) {
        grid.spacing = world->spacing * ((double)(world->width - 1) / (double)(grid.width - 1));
        grid.origin_x = world->origin_x;
        grid.origin_y = world->origin_y;
    }
    node->grid = grid;
    oro_port *out = node->out[0];
    out->type = type_of(given);
    out->kind = given->array.kind;
    out->channels = given->channels;
    /* An outline may outlast the array. */
    const char **names = given->array.names ? NEW_ARRAY(const char *, given->channels) : NULL;
    for (int32_t c = 0; names && c < given->channels; c++)
        names[c] = format("%s", given->array.names[c]);
    out->names = names;
    out->resampling = ORO_RESAMPLE_MONOTONE;
}

static void array_block(const void *self, const oro_block *block)
{
    const given_array *given = ((const array_node *)self)->given;
    oro_view_copy(block->out[0], oro_view_at(given->array.samples, block->rect.x, block->rect.y),
                  given->channels, block->rect);
}

static const oro_node_type array_type =
    ORO_NODE(array_node, attrs, .name = "input", .prepare = array_prepare, .block = array_block);

graph_node *bind_array(const scope *top, const binding *input)
{
    const load_request *request = top->loader->request;
    const given_array *given = NULL;
    for (size_t i = 0; i < request->arrays.count; i++)
        if (same(request->arrays.items[i]->name, input->name))
            given = request->arrays.items[i];
    if (!given)
        return NULL;
    array_node *self = NEW(array_node);
    self->given = given;
    graph_node *node = NEW(graph_node);
    *node = (graph_node){.id = input->name,
                         .about = helped_by(&input->about, OROGRAPH_SETTING_INPUT),
                         .type = adopt_node_type(&array_type, NULL, NULL),
                         .self = self,
                         .attributes = given->contents,
                         .is_broken = !(type_of(given) & input->link.attr->types)};
    if (node->is_broken && !input->is_broken)
        complain(&node->about, "its type is %s, but that of the array is %s",
                 type_names(input->link.attr->types), type_names(type_of(given)));
    return node;
}

static bool is_input(const binding *named)
{
    return named && same(named->declared->name, "input");
}

void check_arrays(const scope *top)
{
    const load_request *request = top->loader->request;
    for (size_t i = 0; i < request->arrays.count; i++) {
        suggestion search = {request->arrays.items[i]->name, NULL};
        if (is_input(table_get(&top->ids, search.typed)))
            continue;
        for (size_t n = 0; n < top->ids.room; n++)
            if (is_input(top->ids.slots[n].value))
                suggest(&search, top->ids.slots[n].key);
        complain(&(subject){.node = search.typed, .setting = OROGRAPH_SETTING_INPUT},
                 "%s has no input \"%s\"%s", top->file, search.typed, did_you_mean(&search, ""));
        top->loader->has_stray_setting = true;
    }
}

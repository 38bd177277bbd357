/* The node behind <use mask>: it passes the result on, and the usual mask does the rest. */
#include "graph/scope.h"

enum { BASE, RESULT };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The sub-graph's first input."),
    ORO_INPUT("result", ORO_HEIGHTMAP, .doc = "Its first output."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "That output."),
};

static void blend_prepare(void *self, oro_node *node)
{
    (void)self;
    node->out[0]->kind = node->in[RESULT]->kind;
    if (!node->in[RESULT]->is_number && !node->level)
        node->grid = node->in[RESULT]->source;
}

static void blend_row(const void *self, const oro_row *row)
{
    (void)self;
    memcpy(row->out[0], row->in[RESULT], (size_t)row->count * sizeof(float));
}

static const oro_node_type blend = ORO_NODE(char, attrs, .name = "use", .flags = ORO_LOCAL,
                                            .prepare = blend_prepare, .row = blend_row);

graph_node *bind_blend(const subject *about, const edge *base, const edge *result, const edge *mask)
{
    graph_node *node = NEW(graph_node);
    *node =
        (graph_node){.about = *about, .type = adopt_node_type(&blend, NULL, NULL), .mask = *mask};
    APPEND(node->inputs, *base);
    APPEND(node->inputs, *result);
    node->inputs.items[BASE].attr = &attrs[BASE];
    node->inputs.items[RESULT].attr = &attrs[RESULT];
    return node;
}

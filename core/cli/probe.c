#include "cli/probe.h"

const oro_attr probe_attrs[1] = {
    ORO_INPUT("in", ORO_RASTER | ORO_GEOMETRY, .access = ORO_IN_BUILD)};

void add_probe(graph *to, graph_node *from, int32_t port, const oro_node_type *type, void *self)
{
    graph_node *probe = NEW(graph_node);
    *probe = (graph_node){.id = "(probe)",
                          .about = from->about,
                          .type = adopt_node_type(type, NULL),
                          .self = self,
                          .is_broken = from->is_broken,
                          .index = to->nodes.count};
    APPEND(probe->inputs,
           (edge){.attr = probe_attrs, .typed = from->id, .from = from, .port = port});
    APPEND(to->nodes, probe);
}

#include "mesh/triangulate/triangulate.h"

network adaptive_network(oro_node *node, const terrain *map, const double *max_errors)
{
    (void)map;
    (void)max_errors;
    oro_fail(node, "\"max-error\" is not implemented yet");
}

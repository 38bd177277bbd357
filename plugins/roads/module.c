/* Where roads go. */
#include <orograph/plugin.h>

extern const oro_node_type route_node;

ORO_PLUGIN(&route_node)

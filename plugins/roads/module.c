/* Where people settle, and where their roads go. */
#include <orograph/plugin.h>

extern const oro_node_type route_node, sites_node;

ORO_PLUGIN(&route_node, &sites_node)

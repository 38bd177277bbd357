#include <orograph/plugin.h>

extern const oro_node_type erode_node, flow_node, gullies_node, thermal_node;

ORO_PLUGIN(&erode_node, &flow_node, &gullies_node, &thermal_node)

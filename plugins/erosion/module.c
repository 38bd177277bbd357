#include <orograph/plugin.h>

extern const oro_node_type coast_node, erode_node, flow_node, glacier_node, gullies_node,
    thermal_node;

ORO_PLUGIN(&coast_node, &erode_node, &flow_node, &glacier_node, &gullies_node, &thermal_node)

#include <orograph/plugin.h>

extern const oro_node_type strata_node, weather_node;

ORO_PLUGIN(&strata_node, &weather_node)

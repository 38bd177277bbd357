#include <orograph/plugin.h>

extern const oro_node_type dunes_node, snow_node, strata_node, weather_node;

ORO_PLUGIN(&dunes_node, &snow_node, &strata_node, &weather_node)

/* Rivers, lakes and falls. */
#include <orograph/plugin.h>

extern const oro_node_type river_node, lakes_node, waterfalls_node, meander_node;

ORO_PLUGIN(&river_node, &lakes_node, &waterfalls_node, &meander_node)

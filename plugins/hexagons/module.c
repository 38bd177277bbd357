/* Hexagon maps for strategy games. */
#include <orograph/plugin.h>

extern const oro_node_type hexridge_node;

ORO_PLUGIN(&hexridge_node)

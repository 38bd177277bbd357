/* Lines that are drawn, and then rounded. */
#include <orograph/plugin.h>

extern const oro_node_type path_node, smooth_node;

ORO_PLUGIN(&path_node, &smooth_node)

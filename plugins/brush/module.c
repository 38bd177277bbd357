/* Ground and masks that are painted by hand. */
#include <orograph/plugin.h>

extern const oro_node_type brush_node;

ORO_PLUGIN(&brush_node)

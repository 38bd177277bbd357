/* What the host puts after a node to pin it, and in the place of one that is pinned. */
#include <orograph/plugin.h>

extern const oro_node_type pin_node, pinned_node;

ORO_PLUGIN(&pin_node, &pinned_node)

/* What covers the ground: splat weights, colors and normals. */
#include <orograph/plugin.h>

extern const oro_node_type weights_node, normals_node, colorize_node, channel_node, pack_node;

ORO_PLUGIN(&weights_node, &normals_node, &colorize_node, &channel_node, &pack_node)

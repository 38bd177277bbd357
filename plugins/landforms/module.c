/* Craters and volcanoes, the points that place them, and tiling. */
#include <orograph/plugin.h>

extern const oro_node_type crater_node, scatter_node, tile_node, volcano_node;

ORO_PLUGIN(&crater_node, &scatter_node, &tile_node, &volcano_node)

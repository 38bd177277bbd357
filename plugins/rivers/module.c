/* Plateaus, rivers, lakes and the paths that they follow. */
#include <orograph/plugin.h>

extern const oro_node_type voronoi_node, river_node, smooth_node, carve_node, lakes_node,
    waterfalls_node, path_node, route_node, meander_node;

ORO_PLUGIN(&voronoi_node, &river_node, &smooth_node, &carve_node, &lakes_node, &waterfalls_node,
           &path_node, &route_node, &meander_node)

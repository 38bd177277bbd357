/* Plateaus, and the cells that bound them. */
#include <orograph/plugin.h>

extern const oro_node_type voronoi_node;

ORO_PLUGIN(&voronoi_node)

/* The earthworks of rivers and roads. */
#include <orograph/plugin.h>

extern const oro_node_type carve_node;

ORO_PLUGIN(&carve_node)

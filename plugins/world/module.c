/* What ties a world together: continents, their climate, and what grows in it. */
#include <orograph/plugin.h>

extern const oro_node_type plates_node, climate_node, biomes_node;

ORO_PLUGIN(&plates_node, &climate_node, &biomes_node)

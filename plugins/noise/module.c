/* The noise family: generators that make ground from a seed alone. */
#include <orograph/plugin.h>

extern const oro_node_type perlin_node, sine_octaves_node, patches_node, spectral_node,
    subdivide_node, worley_node;

ORO_PLUGIN(&perlin_node, &sine_octaves_node, &patches_node, &spectral_node, &subdivide_node,
           &worley_node)

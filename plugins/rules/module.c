/* What a designer states: places, measures, and rules that a build must keep. */
#include <orograph/plugin.h>

extern const oro_node_type place_node, measure_node, assert_node;

ORO_PLUGIN(&place_node, &measure_node, &assert_node)

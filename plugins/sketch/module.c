/* Ground from sketched lines and points, and measures of ground for dressing it. */
#include <orograph/plugin.h>

extern const oro_node_type contours_node, distance_node, median_node, occlusion_node, sample_node,
    sculpt_node, stamp_node;

ORO_PLUGIN(&contours_node, &distance_node, &median_node, &occlusion_node, &sample_node,
           &sculpt_node, &stamp_node)

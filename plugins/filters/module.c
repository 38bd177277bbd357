/* The everyday filters. */
#include <orograph/plugin.h>

extern const oro_node_type blur_node, combine_node, crop_node, expr_node, normalize_node,
    remap_node, resample_node, select_node, shape_node, sharpen_node, terrace_node, transform_node,
    warp_node;

ORO_PLUGIN(&blur_node, &combine_node, &crop_node, &expr_node, &normalize_node, &remap_node,
           &resample_node, &select_node, &shape_node, &sharpen_node, &terrace_node, &transform_node,
           &warp_node)

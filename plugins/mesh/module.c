#include "mesh/mesh.h"

static const oro_node_type *const nodes[] = {&triangulate_node, &merge_node, NULL};
static const oro_codec *const codecs[] = {&obj_codec, &ply_codec, &stl_codec, NULL};

ORO_PLUGIN_OF(nodes, codecs)

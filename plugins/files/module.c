/* Nodes that read and write files, and the formats that need no library. */
#include <orograph/plugin.h>

extern const oro_node_type read_node, write_node;
extern const oro_codec r16_codec, r32_codec, srtm_codec, esri_codec, tiff_codec;

static const oro_node_type *const nodes[] = {&read_node, &write_node, NULL};
static const oro_codec *const codecs[] = {&r16_codec,  &r32_codec,  &srtm_codec,
                                          &esri_codec, &tiff_codec, NULL};

ORO_PLUGIN_OF(nodes, codecs)

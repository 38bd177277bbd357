/* The callbacks of the EXR codec. */
#ifndef FILES_EXR_CODEC_H
#define FILES_EXR_CODEC_H

#include <orograph/plugin.h>

void probe_exr(oro_node *node, oro_source *source);
void load_exr(oro_node *node, oro_source *source);
void write_exr(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif

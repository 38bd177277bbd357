/* The callbacks of the PNG codec. */
#ifndef FILES_PNG_CODEC_H
#define FILES_PNG_CODEC_H

#include <orograph/plugin.h>

/* A text chunk with this keyword holds "range LOW HIGH spacing METERS". */
#define SCALE_KEYWORD "orograph"

enum { SIGNATURE_BYTES = 8, CHUNK_HEAD_BYTES = 8, CHUNK_TAIL_BYTES = 4, IHDR_BYTES = 13 };
enum { TYPE_GRAY = 0, TYPE_RGB = 2, TYPE_PALETTE = 3, TYPE_GRAY_ALPHA = 4, TYPE_RGBA = 6 };

static const uint8_t png_signature[SIGNATURE_BYTES] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};

void probe_png(oro_node *node, oro_source *source);
void load_png(oro_node *node, oro_source *source);
void write_png(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif

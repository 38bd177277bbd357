/* Pictures and bytes as text within a page. */
#ifndef CLI_EMBED_H
#define CLI_EMBED_H

#include "base/text.h"
#include "cli/report/canvas.h"

void add_base64(text *out, const unsigned char *bytes, size_t count);

/* A data: address of a PNG file in color. NULL for any other, and for one that is too large. */
const char *embed_file(const char *path);

/* Encodes through the PNG codec, with a context that has this plugin. */
extern const oro_plugin canvas_plugin;
const char *embed_canvas(orograph_context *context, const canvas *picture, const char *workspace);

#endif

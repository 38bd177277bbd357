/* Text as editors save it and as word processors mangle it. */
#ifndef GRAPH_ENCODING_H
#define GRAPH_ENCODING_H

#include "base/text.h"

/* Turns a file's bytes into UTF-8 with LF line ends and no byte-order mark, or complains. */
bool decode_text(const char *file, text *contents);

/* Names the first character that only looks like ASCII, with the remedy; or gives NULL. */
const char *name_lookalike(const char *bytes, size_t length);

#endif

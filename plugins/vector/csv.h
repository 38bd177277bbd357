#ifndef VECTOR_CSV_H
#define VECTOR_CSV_H

#include "vector/vector.h"

#include <stdbool.h>
#include <string.h>

/* Whether a spreadsheet might run this text. An apostrophe in front keeps it from doing so. */
static inline bool looks_like_formula(const char *text)
{
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

void write_csv(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif

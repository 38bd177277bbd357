/* Files as bytes, and copies of them in GDAL's memory. GDAL takes a byte-order mark for part of the
 * first word, knows no UTF-16, and cannot see the files that an embedding program supplies. All of
 * this is for prepare. A name is a path, or one of GDAL's within an archive or its memory. */
#ifndef GDAL_COPIES_H
#define GDAL_COPIES_H

#include "gdal/session.h"

/* The whole file as UTF-8, from oro_alloc; or NULL if it is no text. */
char *load_text_file(session *s, const char *name);

/* Whether a file starts with a byte-order mark. `name` may be NULL. */
bool is_marked_text(const char *name);

/* Whether GDAL finds at a path what the host does. */
bool is_on_disk(oro_node *node, const char *path);

/* A new folder in GDAL's memory, which lasts as long as the node. */
const char *new_folder(oro_node *node);

/* Makes a file there of bytes that last as long, and returns its name. */
const char *put_file(oro_node *node, const char *folder, const char *name, void *bytes,
                     int64_t count);

/* Copies a file there, as plain UTF-8 if `is_text`. */
const char *copy_file(session *s, const char *folder, const char *name, bool is_text);

#endif

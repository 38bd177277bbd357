/* File names with placeholders: %x and %y for a tile, %l for a level, %n for a layer, %% for %. */
#ifndef FILES_NAMES_H
#define FILES_NAMES_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    int64_t column, row, level;
    const char *layer;
} name_parts;

/* Whether the pattern holds % and this letter. */
bool has_placeholder(const char *pattern, char letter);

/* Fails if the pattern has a placeholder whose letter is not among `allowed`. */
void check_placeholders(oro_node *node, const char *pattern, const char *allowed);

/* Fails unless `count` files, which may be a huge number, are within the limit of a run. */
void check_file_count(oro_node *node, const char *pattern, double count);

/* The pattern with its placeholders filled in, in memory like oro_alloc's. */
const char *expand_name(oro_node *node, const char *pattern, name_parts parts);

/* A pattern that expands to `text`, likewise. */
const char *as_pattern(oro_node *node, const char *text);

/* The same name with another extension, likewise. */
const char *with_extension(oro_node *node, const char *name, const char *extension);

#endif

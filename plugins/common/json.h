/* Builds JSON with Jansson, which a module that uses this must link. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>
#include <orograph/plugin.h>

json_t *json_of_doubles(const double *values, int32_t count);

/* These take over the value and return it. They fail the node if it or its parent is NULL, as
 * Jansson gives for want of memory. Add a value before filling it, so that a failure frees it. */
json_t *add_member(oro_node *node, json_t *object, const char *key, json_t *value);
json_t *add_item(oro_node *node, json_t *array, json_t *value);

/* For oro_defer: frees a value. */
oro_cleanup json_cleanup(json_t *value);

/* The text of a value without spaces, in scratch memory. A whole number has no point. */
oro_bytes json_text(oro_node *node, json_t *value);

/* Writes a declared output that holds just this value, indented. */
void write_json(oro_node *node, const char *name, json_t *value);

#endif

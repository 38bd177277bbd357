/* Builds JSON with Jansson, which a module that uses this must link. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>
#include <orograph/plugin.h>

/* Digits enough for any double to come back, and few enough for 0.3 to read as that. */
enum { EXACT_DIGITS = JSON_REAL_PRECISION(17), TIDY_DIGITS = JSON_REAL_PRECISION(15) };

/* A whole number is written without a point. */
json_t *json_of_double(double value);
json_t *json_of_doubles(const double *values, int32_t count);

/* These take over the value and return it. They fail the node if it or its parent is NULL, as
 * Jansson gives for want of memory. Add a value before filling it, so that a failure frees it. */
json_t *add_member(oro_node *node, json_t *object, const char *key, json_t *value);
json_t *add_item(oro_node *node, json_t *array, json_t *value);

/* For oro_defer: frees a value. */
oro_cleanup json_cleanup(json_t *value);

/* The text of a value under Jansson's flags, in scratch memory. */
oro_bytes json_text(oro_node *node, const json_t *value, size_t flags);

/* Writes a declared output that holds just this value, indented. */
void write_json(oro_node *node, const char *name, const json_t *value, size_t digits);

#endif

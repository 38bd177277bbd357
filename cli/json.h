/* JSON, through Jansson. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "base/text.h"

#include <jansson.h>

/* A whole number is written without a point. */
json_t *json_of_number(double value);

/* NULL gives JSON's null. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_of_text(const char *string);
json_t *json_of_texts(string_list strings);

/* These take over the value, and die if it is NULL, as Jansson gives for want of memory. */

void json_append(json_t *array, json_t *item);
const char *json_line(json_t *value);

/* An array with an item on each line. */
const char *json_lines(json_t *array);

#endif

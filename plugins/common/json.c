#include "common/json.h"

#include <orograph/kit/records.h>

json_t *json_of_doubles(const double *values, int32_t count)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++)
        if (json_array_append_new(array, json_real(values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    return array;
}

static void require_success(oro_node *node, int status)
{
    if (status != 0)
        oro_fail(node, "cannot write JSON: a name is not UTF-8, a number is not finite, or memory "
                       "has run out");
}

json_t *add_member(oro_node *node, json_t *object, const char *key, json_t *value)
{
    require_success(node, json_object_set_new(object, key, value));
    return value;
}

json_t *add_item(oro_node *node, json_t *array, json_t *value)
{
    require_success(node, json_array_append_new(array, value));
    return value;
}

static void free_value(void *value)
{
    json_decref(value);
}

oro_cleanup json_cleanup(json_t *value)
{
    return (oro_cleanup){free_value, value, NULL};
}

enum { COMPACT = -1 };

static void put_line(byte_buffer *out, int32_t depth)
{
    if (depth != COMPACT)
        put_format(out, "\n%*s", 2 * depth, "");
}

static void put_value(byte_buffer *out, json_t *value, int32_t depth);

static void put_items(byte_buffer *out, json_t *all, int32_t depth)
{
    const int32_t inner = depth == COMPACT ? COMPACT : depth + 1;
    const size_t count = json_array_size(all) + json_object_size(all);
    void *member = json_object_iter(all);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(all, member)) {
        put_text(out, i > 0 ? "," : "");
        put_line(out, inner);
        if (member) {
            put_json(out, json_object_iter_key(member));
            put_text(out, depth == COMPACT ? ":" : ": ");
        }
        put_value(out, member ? json_object_iter_value(member) : json_array_get(all, i), inner);
    }
    if (count > 0)
        put_line(out, depth);
}

/* Jansson's own printing gives 0.1 seventeen digits, and rounds ties as each C library does. */
static void put_value(byte_buffer *out, json_t *value, int32_t depth)
{
    require_success(out->node, !value);
    if (json_is_object(value) || json_is_array(value)) {
        put_char(out, json_is_object(value) ? '{' : '[');
        put_items(out, value, depth);
        put_char(out, json_is_object(value) ? '}' : ']');
    } else if (json_is_string(value)) {
        put_json(out, json_string_value(value));
    } else if (json_is_number(value)) {
        put_number(out, json_number_value(value));
    } else {
        put_text(out, json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
    }
}

oro_bytes json_text(oro_node *node, json_t *value)
{
    byte_buffer out = {.node = node};
    put_value(&out, value, COMPACT);
    return (oro_bytes){out.bytes, (size_t)out.length};
}

void write_json(oro_node *node, const char *name, json_t *value)
{
    byte_buffer out = {.node = node};
    put_value(&out, value, 0);
    put_char(&out, '\n');
    oro_stream *stream = oro_create(node, name);
    buffer_flush(&out, stream);
    oro_close(node, stream);
}

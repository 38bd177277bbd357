#include "common/json.h"

#include <math.h>

enum { USUAL_BYTES = 1 << 16 };

static const double EXACT_INTEGERS = 1e15;

json_t *json_of_double(double value)
{
    return fabs(value) < EXACT_INTEGERS && value == floor(value) ? json_integer((json_int_t)value)
                                                                 : json_real(value);
}

json_t *json_of_doubles(const double *values, int32_t count)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++)
        if (json_array_append_new(array, json_of_double(values[i])) != 0) {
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

oro_bytes json_text(oro_node *node, const json_t *value, size_t flags)
{
    /* Taking more room from within Jansson could jump out of it, so long text is made twice. */
    char *text = oro_scratch(node, USUAL_BYTES, 1);
    size_t size = json_dumpb(value, text, USUAL_BYTES, flags);
    if (size > USUAL_BYTES) {
        text = oro_scratch(node, (int64_t)size, 1);
        size = json_dumpb(value, text, size, flags);
    }
    require_success(node, size == 0);
    return (oro_bytes){text, size};
}

void write_json(oro_node *node, const char *name, const json_t *value, size_t digits)
{
    const oro_bytes text = json_text(node, value, JSON_INDENT(2) | digits);
    oro_stream *stream = oro_create(node, name);
    oro_append(node, stream, text.data, (int64_t)text.size);
    oro_append(node, stream, "\n", 1);
    oro_close(node, stream);
}

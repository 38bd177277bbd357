#include "cli/json.h"

#include <math.h>
#include <orograph/kit/text.h>

json_t *json_of_number(double value)
{
    return value == floor(value) && fabs(value) < 0x1p63 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

json_t *json_of_text(const char *string)
{
    if (!string)
        return json_null();
    json_t *plain = json_string(string);
    if (plain)
        return plain;
    char *mended = NEW_ARRAY(char, text_room(strlen(string)));
    return json_stringn(mended, text_decode_all("UTF-8", string, strlen(string), mended));
}

json_t *json_of_texts(string_list strings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < strings.count; i++)
        json_append(array, json_of_text(strings.items[i]));
    return array;
}

static void release(void *value)
{
    json_decref(value);
}

static void add_dumped(text *out, const json_t *value)
{
    const size_t size = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY);
    char *bytes = NEW_ARRAY(char, size);
    if (!size || json_dumpb(value, bytes, size, JSON_ENCODE_ANY) != size)
        die_for_memory();
    text_add_bytes(out, bytes, size);
}

static void add_key(text *out, const char *key)
{
    oro_cleanup releasing = {release, json_string(key), NULL};
    defer(&releasing);
    add_dumped(out, releasing.data);
    undo(&releasing);
    text_add(out, ": ");
}

/* Jansson itself would give 0.1 seventeen digits. */
static void add_value(text *out, json_t *value)
{
    const size_t count = json_array_size(value) + json_object_size(value);
    if (json_is_real(value)) {
        text_add(out, "%s", number_text(json_real_value(value)));
    } else if (count == 0) {
        add_dumped(out, value);
    } else {
        void *member = json_object_iter(value);
        for (size_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
            text_add(out, "%s", i ? ", " : member ? "{" : "[");
            if (member)
                add_key(out, json_object_iter_key(member));
            add_value(out, member ? json_object_iter_value(member) : json_array_get(value, i));
        }
        text_add(out, json_is_object(value) ? "}" : "]");
    }
}

const char *json_line(json_t *value)
{
    oro_cleanup releasing = {release, value, NULL};
    defer(&releasing);
    text out = {0};
    add_value(&out, value);
    undo(&releasing);
    return out.bytes;
}

const char *json_lines(json_t *array)
{
    if (!array)
        die_for_memory();
    oro_cleanup releasing = {release, array, NULL};
    defer(&releasing);
    text out = {0};
    text_add(&out, "[");
    for (size_t i = 0; i < json_array_size(array); i++) {
        text_add(&out, i ? ",\n  " : "\n  ");
        add_value(&out, json_array_get(array, i));
    }
    text_add(&out, "\n]");
    undo(&releasing);
    return out.bytes;
}

void json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0)
        die_for_memory();
}

/* Reading a request's fields, and filling a reply. */
#include "server.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *text_field(const json_t *object, const char *name)
{
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

double number_field(const json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

const char *const *text_list(const json_t *array)
{
    string_list texts = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            APPEND(texts, json_string_value(json_array_get(array, i)));
    return TERMINATED(texts);
}

void refuse(reply *answer, const char *format, ...)
{
    char message[OS_PATH_SIZE + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_object_set_new(answer->fields, "error", json_of_text(message));
}

void *extend_reply(reply *answer, size_t count)
{
    char *longer = realloc(answer->bytes, answer->length + count + 1);
    if (!longer) {
        refuse(answer, "there is not enough memory");
        return NULL;
    }
    answer->bytes = longer;
    answer->length += count;
    return longer + answer->length - count;
}

#include "cli/escape.h"

#include <ctype.h>

const char *replaced(const char *string, const char *from, const char *to)
{
    text result = {0};
    for (const char *found; (found = strstr(string, from)); string = found + strlen(from)) {
        text_add_bytes(&result, string, (size_t)(found - string));
        text_add_bytes(&result, to, strlen(to));
    }
    text_add_bytes(&result, string, strlen(string));
    return result.bytes;
}

const char *for_markup(const char *string)
{
    text result = {0};
    for (; *string; string++) {
        if (strchr("&<>\"'", *string))
            text_add(&result, "&#%d;", *string);
        else
            text_add_bytes(&result, (unsigned char)*string < ' ' ? " " : string, 1);
    }
    return text_string(&result);
}

const char *for_shell(const char *string)
{
    bool is_plain = *string != '\0';
    for (const char *at = string; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-./=:+,", *at);
    return is_plain ? string : format("'%s'", replaced(string, "'", "'\\''"));
}

#include "cli/escape.h"

#include "os/program.h"

#include <ctype.h>
#include <orograph/kit/text.h>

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
    return xml_escape(NEW_ARRAY(char, xml_room(strlen(string))), string,
                      XML_BY_NUMBER | XML_WITH_QUOTES);
}

const char *for_shell(const char *string)
{
    bool is_plain = *string != '\0';
    for (const char *at = string; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-./=:+,", *at);
    return is_plain ? string : format("'%s'", replaced(string, "'", "'\\''"));
}

const char *for_command(const char *string)
{
    char *quoted = NEW_ARRAY(char, os_quoted_room(strlen(string)));
    return os_quote_argument(string, quoted) ? quoted : for_shell(string);
}

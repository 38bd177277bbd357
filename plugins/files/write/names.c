#include "files/write/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FILES = 1000000 };

/* The letter of the next placeholder, or NULL. */
static const char *next_letter(const char *text)
{
    const char *percent = strchr(text, '%');
    while (percent && percent[1] == '%')
        percent = strchr(percent + 2, '%');
    return percent ? percent + 1 : NULL;
}

bool has_placeholder(const char *pattern, char letter)
{
    const char *at = next_letter(pattern);
    while (at && *at != letter)
        at = next_letter(at);
    return at;
}

void check_placeholders(oro_node *node, const char *pattern, const char *allowed)
{
    for (const char *at = next_letter(pattern); at; at = next_letter(at)) {
        if (*at && strchr(allowed, *at))
            continue;
        if (*at == 'x' || *at == 'y')
            oro_fail(node, "\"%s\" has %%%c, but there are no tiles; give \"tile\", or remove it",
                     pattern, *at);
        if (*at == 'n' || *at == 'l')
            oro_fail(node, "\"%s\" has %%%c, but \"in\" has no %s; remove it", pattern, *at,
                     *at == 'n' ? "layers" : "levels of detail");
        oro_fail(node, "\"%s\" has a %% that is not %%x, %%y, %%n or %%l; write %%%% for the sign",
                 pattern);
    }
}

void check_file_count(oro_node *node, const char *pattern, double count)
{
    if (count > MOST_FILES)
        oro_fail(node,
                 "\"%s\" would be %.0f files, and a run writes at most 1,000,000; use larger tiles",
                 pattern, count);
}

/* Writes into `name`, unless that is NULL, and returns the length. */
static size_t expand(char *name, const char *pattern, name_parts parts)
{
    size_t length = 0;
    for (; *pattern; pattern++) {
        char buffer[ORO_NUMBER_SIZE] = {*pattern};
        const char *text = buffer;
        if (*pattern == '%' && *++pattern != '%') {
            const int64_t number = *pattern == 'x'   ? parts.column
                                   : *pattern == 'y' ? parts.row
                                                     : parts.level;
            snprintf(buffer, sizeof buffer, "%" PRId64, number);
            text = *pattern == 'n' ? parts.layer : buffer;
        }
        if (name)
            memcpy(name + length, text, strlen(text) + 1);
        length += strlen(text);
    }
    return length;
}

const char *expand_name(oro_node *node, const char *pattern, name_parts parts)
{
    char *name = oro_alloc(node, 1, expand(NULL, pattern, parts) + 1);
    expand(name, pattern, parts);
    return name;
}

const char *as_pattern(oro_node *node, const char *text)
{
    char *pattern = oro_alloc(node, 2, strlen(text) + 1);
    for (char *end = pattern; *text; text++) {
        if (*text == '%')
            *end++ = '%';
        *end++ = *text;
    }
    return pattern;
}

const char *with_extension(oro_node *node, const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name);
    return oro_format(node, "%.*s.%s", (int)stem, name, extension);
}

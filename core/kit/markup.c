#include <orograph/kit/text.h>

#include <stdio.h>
#include <string.h>

char *xml_escape(char *into, const char *text, uint32_t how)
{
    char *out = into;
    for (; *text; text++) {
        const char *name = *text == '<' ? "lt" : *text == '>' ? "gt" : *text == '&' ? "amp" : NULL;
        if (name && !(how & XML_BY_NUMBER))
            out += sprintf(out, "&%s;", name);
        else if (name || (how & XML_WITH_QUOTES && strchr("\"'", *text)))
            out += sprintf(out, "&#%d;", *text);
        else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0)
            text += 2; /* XML forbids these two, and control characters */
        else
            *out++ = (unsigned char)*text < ' ' ? ' ' : *text;
    }
    *out = '\0';
    return into;
}

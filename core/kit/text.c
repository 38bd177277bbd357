#include <orograph/kit/text.h>

#include <iconv.h>
#include <stdio.h>
#include <string.h>

const char *text_encoding(const void *bytes, size_t count)
{
    const unsigned char *start = bytes;
    if (count < 2)
        return "UTF-8";
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1]))
        return "UTF-16LE";
    return (start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1]) ? "UTF-16BE" : "UTF-8";
}

int64_t text_decode(const char *encoding, const void *bytes, size_t count, char *into,
                    size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return -1;
    char *in = (char *)bytes, *out = into + *length;
    size_t unread = count, room = text_room(count);
    if (count)
        iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    *out = '\0';
    *length = (size_t)(out - into);
    return (int64_t)(count - unread);
}

size_t text_decode_all(const char *encoding, const void *bytes, size_t count, char *into)
{
    static const char replacement[] = "\xef\xbf\xbd";
    size_t length = 0;
    *into = '\0';
    for (size_t at = 0; at < count; at++) {
        const int64_t decoded =
            text_decode(encoding, (const char *)bytes + at, count - at, into, &length);
        at += decoded > 0 ? (size_t)decoded : 0;
        if (at < count) {
            memcpy(into + length, replacement, sizeof replacement);
            length += strlen(replacement);
        }
    }
    return length;
}

size_t text_tidy(char *text, size_t length)
{
    static const char order_mark[] = "\xef\xbb\xbf";
    char *out = text;
    size_t at = length >= strlen(order_mark) && memcmp(text, order_mark, strlen(order_mark)) == 0
                    ? strlen(order_mark)
                    : 0;
    for (; at < length; at++)
        if (text[at] != '\r' || at + 1 == length || text[at + 1] != '\n')
            *out++ = text[at] == '\r' ? '\n' : text[at];
    *out = '\0';
    return (size_t)(out - text);
}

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

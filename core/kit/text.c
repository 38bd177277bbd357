#include <orograph/kit/text.h>

#include <iconv.h>
#include <libxml/encoding.h>
#include <string.h>

enum { LONGEST_MARK = 4, END_OF_DOS_FILE = 0x1a };

const char *text_encoding(const void *bytes, size_t count)
{
    switch (xmlDetectCharEncoding(bytes, count < LONGEST_MARK ? (int)count : LONGEST_MARK)) {
    case XML_CHAR_ENCODING_UTF16LE:
        return "UTF-16LE";
    case XML_CHAR_ENCODING_UTF16BE:
        return "UTF-16BE";
    default:
        return "UTF-8";
    }
}

size_t text_mark_length(const char *text, size_t length)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return length >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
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
    static const char suspects[] = {'\r', END_OF_DOS_FILE, '\xef', 0};
    char *out = text;
    text[length] = '\0';
    for (size_t at = 0; at < length; at++) {
        const size_t plain = strcspn(text + at, suspects);
        out = (char *)memmove(out, text + at, plain) + plain;
        at += plain;
        const size_t mark = text_mark_length(text + at, length - at);
        if (mark)
            at += mark - 1;
        else if (text[at] == '\r' && text[at + 1] != '\n')
            *out++ = '\n';
        else if (at < length && text[at] != '\r' && text[at] != END_OF_DOS_FILE)
            *out++ = text[at];
    }
    *out = '\0';
    return (size_t)(out - text);
}

static bool is_ascii(const unsigned char *bytes, size_t count)
{
    unsigned char all = 0;
    for (size_t i = 0; i < count; i++)
        all |= bytes[i];
    return all < 128;
}

int64_t text_of_file(const void *bytes, size_t count, char *into)
{
    size_t length = 0;
    const char *encoding = text_encoding(bytes, count);
    /* iconv would take a fifth of the time that a table does. */
    if (count > 0 && strcmp(encoding, "UTF-8") == 0 && is_ascii(bytes, count))
        memcpy(into, bytes, length = count);
    else if (text_decode(encoding, bytes, count, into, &length) != (int64_t)count)
        length = text_decode_all("WINDOWS-1252", bytes, count, into);
    return memchr(into, 0, length) ? -1 : (int64_t)text_tidy(into, length);
}

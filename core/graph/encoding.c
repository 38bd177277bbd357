#include "graph/encoding.h"

#include <iconv.h>

static const struct {
    const char *bytes, *advice;
} lookalikes[] = {
    {"\u201c", "a curly quote (U+201C); type a straight \""},
    {"\u201d", "a curly quote (U+201D); type a straight \""},
    {"\u201e", "a low quote (U+201E); type a straight \""},
    {"\u2018", "a curly quote (U+2018); type a straight '"},
    {"\u2019", "a curly quote (U+2019); type a straight '"},
    {"\u00a0", "a no-break space (U+00A0); type a plain space"},
    {"\u202f", "a narrow no-break space (U+202F); type a plain space"},
    {"\u200b", "a zero-width space (U+200B); delete it"},
    {"\u2212", "a Unicode minus (U+2212); type a plain -"},
    {"\u2013", "an en dash (U+2013); type a plain -"},
    {"\u2014", "an em dash (U+2014); type a plain -"},
    {"\u00d7", "a multiplication sign (U+00D7); type a plain x"},
};

const char *name_lookalike(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++)
        for (size_t i = 0; bytes[at] & 0x80 && i < ORO_COUNT(lookalikes); i++) {
            const size_t size = strlen(lookalikes[i].bytes);
            if (size <= length - at && memcmp(bytes + at, lookalikes[i].bytes, size) == 0)
                return lookalikes[i].advice;
        }
    return NULL;
}

/* Converts to UTF-8, and returns how many bytes were in that encoding. */
static size_t convert(const text *from, const char *encoding, text *to)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return 0;
    size_t unread = from->length, room = 3 * from->length;
    char *in = from->bytes, *start = arena_alloc(room + 1, 1), *out = start;
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    *to = (text){start, (size_t)(out - start), 3 * from->length + 1};
    return from->length - unread;
}

/* The length of the part that is UTF-8. The XML parser refuses the finer faults. */
static size_t valid_length(const text *contents)
{
    const unsigned char *bytes = (const unsigned char *)contents->bytes;
    for (size_t at = 0; at < contents->length;) {
        const unsigned char lead = bytes[at];
        const size_t size = lead < 0x80   ? 1
                            : lead < 0xc2 ? 0
                            : lead < 0xe0 ? 2
                            : lead < 0xf0 ? 3
                            : lead < 0xf5 ? 4
                                          : 0;
        for (size_t i = 1; i < size; i++)
            if ((bytes[at + i] & 0xc0) != 0x80)
                return at;
        if (!size || !lead)
            return at;
        at += size;
    }
    return contents->length;
}

static const char *utf16_of(const text *contents)
{
    const unsigned char *bytes = (const unsigned char *)contents->bytes;
    if (contents->length < 2)
        return NULL;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    return (bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

static const char *declared_encoding(const char *bytes)
{
    const char *end = strstr(bytes, "?>"), *key = strstr(bytes, "encoding");
    const char *quote = key && end && key < end ? strpbrk(key, "\"'") : NULL;
    return quote ? copy_bytes(quote + 1, strcspn(quote + 1, "\"'/")) : "UTF-8";
}

static void unify_line_ends(text *contents)
{
    char *out = contents->bytes;
    for (size_t at = 0; at < contents->length; at++) {
        const char byte = contents->bytes[at];
        if (byte != '\r' || contents->bytes[at + 1] != '\n')
            *out++ = byte == '\r' ? '\n' : byte;
    }
    *out = '\0';
    contents->length = (size_t)(out - contents->bytes);
}

static void complain_of_byte(const char *file, const text *contents, size_t at)
{
    subject where = {{file, 1, NULL}, NULL};
    for (size_t i = 0; i < at; i++)
        where.at.line += contents->bytes[i] == '\n';
    const text byte = {contents->bytes + at, 1, 1};
    text shown = {0};
    if (*byte.bytes && convert(&byte, "WINDOWS-1252", &shown))
        complain(&where,
                 "byte 0x%02X is not UTF-8 (in Windows-1252 it is \"%s\"); save the file as UTF-8",
                 (unsigned char)*byte.bytes, shown.bytes);
    else
        complain(&where, "byte 0x%02X is not text; a graph is an XML file in UTF-8",
                 (unsigned char)*byte.bytes);
}

bool decode_text(const char *file, text *contents)
{
    text_add_bytes(contents, "", 0);
    /* A declaration is believed only when the bytes are not UTF-8, since editors leave
     * stale ones. */
    const char *encoding = utf16_of(contents);
    if (!encoding && valid_length(contents) < contents->length &&
        !starts_with(declared_encoding(contents->bytes), "UTF"))
        encoding = declared_encoding(contents->bytes);
    text converted;
    if (encoding && contents->length && convert(contents, encoding, &converted) == contents->length)
        *contents = converted;
    if (starts_with(contents->bytes, "\ufeff")) {
        contents->bytes += strlen("\ufeff");
        contents->length -= strlen("\ufeff");
    }
    unify_line_ends(contents);
    const size_t valid = valid_length(contents);
    if (valid < contents->length)
        complain_of_byte(file, contents, valid);
    return valid == contents->length;
}

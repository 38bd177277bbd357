/* Text files, however an editor or a spreadsheet saved them. */
#include "vector/vector.h"

#include <string.h>

typedef struct {
    const uint8_t *at, *end;
} input;

/* Each takes one character, and gives -1 if the bytes are none. */
typedef int32_t decoder(input *in);

static int32_t take_utf8(input *in)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    const int32_t lead = *in->at++;
    if (lead < 0x80)
        return lead;
    const int32_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4 || in->end - in->at < more)
        return -1;
    int32_t code = lead & (0x3F >> more);
    for (int32_t i = 0; i < more; i++) {
        if ((*in->at & 0xC0) != 0x80)
            return -1;
        code = code << 6 | (*in->at++ & 0x3F);
    }
    return code < least[more] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11 ? -1 : code;
}

static int32_t take_windows_1252(input *in)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    const int32_t byte = *in->at++;
    return byte >> 5 == 0x80 >> 5 ? from_0x80[byte - 0x80] : byte;
}

static int32_t take_unit(input *in, int32_t high_byte)
{
    if (in->end - in->at < 2)
        return -1;
    in->at += 2;
    return in->at[high_byte - 2] << 8 | in->at[-1 - high_byte];
}

static int32_t take_utf16(input *in, int32_t high_byte)
{
    const int32_t first = take_unit(in, high_byte);
    if (first < 0xD800 || first > 0xDFFF)
        return first;
    const int32_t second = take_unit(in, high_byte);
    if (first >= 0xDC00 || second < 0xDC00 || second > 0xDFFF)
        return -1;
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

static int32_t take_utf16_little(input *in)
{
    return take_utf16(in, 1);
}

static int32_t take_utf16_big(input *in)
{
    return take_utf16(in, 0);
}

static decoder *choose_decoder(input in)
{
    if (in.end - in.at >= 2) {
        if ((in.at[0] == 0xFF && in.at[1] == 0xFE) || in.at[1] == 0)
            return take_utf16_little;
        if ((in.at[0] == 0xFE && in.at[1] == 0xFF) || in.at[0] == 0)
            return take_utf16_big;
    }
    while (in.at < in.end)
        if (take_utf8(&in) < 0)
            return take_windows_1252;
    return take_utf8;
}

static int32_t encode_utf8(int32_t code, char *into)
{
    const int32_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    into[0] = (char)(more ? (0xFF80 >> more & 0xFF) | code >> 6 * more : code);
    for (int32_t i = 1; i <= more; i++)
        into[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
    return more + 1;
}

/* Returns the length of the result, which goes nowhere if `into` is NULL; or -1 if it is
 * no text. */
static int64_t transcode(input in, decoder *take, char *into)
{
    enum { BYTE_ORDER_MARK = 0xFEFF, END_OF_DOS_FILE = 0x1A };
    char spare[4];
    int64_t length = 0;
    for (int32_t previous = 0, code; in.at < in.end; previous = code) {
        code = take(&in);
        if (code <= 0)
            return -1;
        if (code != BYTE_ORDER_MARK && code != END_OF_DOS_FILE &&
            (code != '\n' || previous != '\r'))
            length += encode_utf8(code == '\r' ? '\n' : code, into ? into + length : spare);
    }
    return length;
}

char *load_text(oro_node *node, const oro_source *source)
{
    const int64_t size = oro_stream_size(node, source->stream);
    uint8_t *bytes = oro_alloc(node, size, 1);
    const input in = {bytes, bytes + oro_read_bytes(node, source->stream, 0, bytes, size)};
    decoder *take = choose_decoder(in);
    const int64_t length = transcode(in, take, NULL);
    if (length < 0)
        oro_fail(node, "%s is not a text file, or is cut short; save it as CSV or GeoJSON in UTF-8",
                 source->path);
    char *text = oro_alloc(node, length + 1, 1);
    transcode(in, take, text);
    oro_release(node, bytes);
    return text;
}

void probe_text(oro_node *node, oro_source *source)
{
    if (oro_stream_size(node, source->stream) == 0)
        oro_fail(node, "%s is empty; save it again", source->path);
}

char *field_name(oro_node *node, const char *name)
{
    char *lower = oro_format(node, "%s", name);
    for (char *c = lower; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    return lower;
}

bool is_printable(const char *name)
{
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || *name == 0x7F)
            return false;
    return true;
}

#include "base/splice.h"

#include "base/xml.h"

#include <orograph/kit/text.h>

enum { UTF16_MARK = 0xfeff, LAST_ASCII = 0x7f };

/* The code units of an encoding. */
typedef struct {
    size_t size, low_byte;
} units;

/* The same markup on one line of ASCII, a character for each unit, so that columns are offsets. */
static text flattened(const text *contents, units unit)
{
    text flat = {0};
    for (size_t at = 0; at + unit.size <= contents->length; at += unit.size) {
        const uint8_t *bytes = (const uint8_t *)contents->bytes + at;
        const size_t mark =
            unit.size == 1 ? text_mark_length(contents->bytes + at, contents->length - at) : 0;
        const int32_t code =
            bytes[unit.low_byte] | (unit.size > 1 ? bytes[!unit.low_byte] << 8 : 0);
        const bool is_blank = code < ' ' || code == UTF16_MARK;
        const char shown = (char)(is_blank ? ' ' : code > LAST_ASCII ? 'x' : code);
        text_add_bytes(&flat, mark ? "   " : &shown, mark ? mark : 1);
        at += mark ? mark - 1 : 0;
    }
    return flat;
}

static void add_ascii(text *to, const char *ascii, units unit)
{
    for (; *ascii; ascii++) {
        char bytes[2] = {0};
        bytes[unit.low_byte] = *ascii;
        text_add_bytes(to, bytes, unit.size);
    }
}

text with_attribute(const char *file, const text *contents, size_t child, const char *name,
                    const char *value)
{
    const char *encoding = text_encoding(contents->bytes, contents->length);
    const units unit = {same(encoding, "UTF-8") ? 1 : 2, same(encoding, "UTF-16BE")};
    const text flat = flattened(contents, unit);
    const element *root = parse_xml(file, &flat);
    if (!root || child >= root->children.count || !root->children.items[child]->attributes.count)
        die(OROGRAPH_FAILED, "cannot change %s in its encoding; save it as UTF-8", file);

    const element *owner = root->children.items[child];
    const attribute *chosen = owner->attributes.items, *last = chosen + owner->attributes.count - 1;
    while (chosen < last && !same(chosen->name, name))
        chosen++;
    const char *opening = strpbrk(text_string(&flat) + chosen->column - 1, "\"'"),
               *closing = strchr(opening + 1, *opening);
    const bool is_new = !same(chosen->name, name);
    const size_t start = (size_t)((is_new ? closing : opening) + 1 - flat.bytes) * unit.size,
                 end = is_new ? start : (size_t)(closing - flat.bytes) * unit.size;
    text changed = {0};
    text_add_bytes(&changed, contents->bytes, start);
    add_ascii(&changed, is_new ? format(" %s=\"%s\"", name, value) : value, unit);
    text_add_bytes(&changed, contents->bytes + end, contents->length - end);
    return changed;
}

#include "base/lookalike.h"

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

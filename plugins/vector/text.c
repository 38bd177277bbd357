/* Text files, however an editor or a spreadsheet saved them. */
#include "vector/vector.h"

#include <orograph/kit/text.h>
#include <string.h>

/* Files that were joined end to end have byte-order marks, and DOS's end of file, within them. */
static size_t drop_marks(char *text, size_t length)
{
    static const char order_mark[] = "\xef\xbb\xbf", end_of_dos_file = 0x1a;
    size_t kept = 0;
    for (size_t at = 0; at < length; at++)
        if (text[at] == order_mark[0] && strncmp(text + at, order_mark, strlen(order_mark)) == 0)
            at += strlen(order_mark) - 1;
        else if (text[at] != end_of_dos_file)
            text[kept++] = text[at];
    return kept;
}

char *load_text(oro_node *node, const oro_source *source)
{
    const int64_t size = oro_stream_size(node, source->stream);
    char *bytes = oro_alloc(node, size, 1);
    const size_t count = (size_t)oro_read_bytes(node, source->stream, 0, bytes, size);
    char *text = oro_alloc(node, (int64_t)text_room(count), 1);
    const char *encoding = text_encoding(bytes, count);
    size_t length = 0;
    bool is_whole = text_decode(encoding, bytes, count, text, &length) == (int64_t)count;
    if (!is_whole && strcmp(encoding, "UTF-8") == 0) {
        length = text_decode_all("WINDOWS-1252", bytes, count, text);
        is_whole = true;
    }
    if (!is_whole || strlen(text) != length)
        oro_fail(node, "%s is not a text file, or is cut short; save it as CSV or GeoJSON in UTF-8",
                 source->path);
    oro_release(node, bytes);
    return oro_resize(node, text, (int64_t)text_tidy(text, drop_marks(text, length)) + 1, 1);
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

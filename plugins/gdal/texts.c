#include "gdal/texts.h"

#include <cpl_conv.h>
#include <inttypes.h>
#include <orograph/kit/text.h>

enum { LONGEST_LINE = 1000, LINES_PER_POLL = 1 << 14 };

static const char order_mark[] = "\xef\xbb\xbf";

void refuse_order_mark(oro_node *node, const char *path)
{
    if (!path)
        return;
    char start[sizeof order_mark] = {0};
    oro_stream *stream = oro_open(node, path);
    const int64_t count = oro_read_bytes(node, stream, 0, start, sizeof start - 1);
    oro_close(node, stream);
    if (strcmp(start, order_mark) == 0 || strcmp(text_encoding(start, (size_t)count), "UTF-8") != 0)
        oro_fail(node,
                 "\"%s\" has a byte-order mark or is UTF-16, which GDAL misreads; save it as plain "
                 "ASCII",
                 path);
}

static bool holds_numbers(const char *line)
{
    for (line += strspn(line, "0123456789+-.,; \t\x1a"); *line;
         line += strspn(line, "0123456789+-.,; \t\x1a")) {
        if (STARTS_WITH_CI(line, "nan") || STARTS_WITH_CI(line, "inf"))
            line += strlen("nan");
        else if ((*line == 'e' || *line == 'E') && line[1] && strchr("0123456789+-", line[1]))
            line++;
        else
            return false;
    }
    return true;
}

const char *check_xyz(session *s, const char *path, const char *name)
{
    const int32_t mark = s->count;
    VSILFILE *file = own(s, OPEN_FILE, VSIFOpenL(name, "rb"));
    bool has_mark = false, may_be_header = true;
    const char *line;
    for (int64_t number = 1; file && (line = CPLReadLine2L(file, LONGEST_LINE, NULL)); number++) {
        has_mark |= number == 1 && STARTS_WITH(line, order_mark);
        if (may_be_header && *line == '/')
            continue;
        if (!may_be_header && !holds_numbers(line))
            oro_fail(s->node,
                     "\"%s\", line %" PRId64
                     ": expected only numbers; an XYZ file has one line of headings at most, no "
                     "quotes, and no row or NaN for a void",
                     path, number);
        may_be_header = false;
        if (number % LINES_PER_POLL == 0)
            oro_progress(s->node, 0);
    }
    free_since(s, mark);
    return has_mark ? oro_format(s->node, "/vsisubfile/%zu,%s", strlen(order_mark), name) : name;
}

#include "gdal/texts.h"

#include <cpl_conv.h>
#include <inttypes.h>
#include <orograph/kit/text.h>

#include "gdal/tidy.h"

enum { LONGEST_LINE = 1000, LINES_PER_POLL = 1 << 14 };

static const char order_mark[] = "\xef\xbb\xbf";

bool is_marked_text(const char *name)
{
    VSILFILE *file = name ? VSIFOpenL(name, "rb") : NULL;
    if (!file)
        return false;
    char start[sizeof order_mark] = {0};
    const size_t count = VSIFReadL(start, 1, sizeof start - 1, file);
    VSIFCloseL(file);
    return strcmp(start, order_mark) == 0 || strcmp(text_encoding(start, count), "UTF-8") != 0;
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

/* The first line past the headings that holds more than numbers, or 0. */
static int64_t find_bad_line(session *s, const char *name, bool *has_quotes)
{
    const int32_t mark = s->count;
    VSILFILE *file = own(s, OPEN_FILE, VSIFOpenL(name, "rb"));
    bool may_be_header = true;
    int64_t bad = 0;
    const char *line;
    for (int64_t number = 1; file && !bad && (line = CPLReadLine2L(file, LONGEST_LINE, NULL));
         number++) {
        if (may_be_header && *line == '/')
            continue;
        if (!may_be_header && !holds_numbers(line)) {
            bad = number;
            *has_quotes = strchr(line, '"');
        }
        may_be_header = false;
        if (number % LINES_PER_POLL == 0)
            oro_progress(s->node, 0);
    }
    free_since(s, mark);
    return bad;
}

const char *check_xyz(session *s, const char *path, const char *name)
{
    bool is_untidy = is_marked_text(name);
    int64_t bad = is_untidy ? 0 : find_bad_line(s, name, &is_untidy);
    if (is_untidy) {
        name = oro_format(s->node, TIDY_VIEW "%s", name);
        bad = find_bad_line(s, name, &is_untidy);
    }
    if (bad)
        oro_fail(s->node,
                 "\"%s\", line %" PRId64
                 ": expected only numbers; an XYZ file has one line of headings at most, no comma "
                 "within quotes, and no row or NaN for a void",
                 path, bad);
    return name;
}

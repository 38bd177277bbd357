/* Splits delimited text into cells. It finds the header below any title, and the delimiter too. */
#include "common/earth.h"
#include "vector/csv/csv.h"
#include <orograph/kit/array.h>

#include <inttypes.h>
#include <strings.h>

enum { MOST_TITLE_LINES = 1000, MOST_COLUMNS = 4096 };

#define DELIMITERS ",;\t| "
#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
    oro_node *node;
    const char *path;
    char *at;
    int64_t line;
    char delimiter;
    bool has_open_quote;
    ARRAY(char *) cells;
} scanner;

static char *skip_padding(char *text, char delimiter)
{
    for (;;) {
        if (*text == ' ' || (*text == '\t' && delimiter != '\t'))
            text++;
        else if (strncmp(text, NO_BREAK_SPACE, 2) == 0)
            text += 2;
        else
            return text;
    }
}

static char *trim(char *first, char *end)
{
    while (end > first) {
        if (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\n')
            end--;
        else if (end - first >= 2 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)
            end -= 2;
        else
            break;
    }
    *end = 0;
    return skip_padding(first, 0);
}

/* Copies the inside of quotes down to `out`, and returns where that ends. */
static char *take_quoted(scanner *s, char *out)
{
    for (s->at++; *s->at; *out++ = *s->at++) {
        if (*s->at == '"' && *++s->at != '"')
            return out;
        s->line += *s->at == '\n';
    }
    s->has_open_quote = true;
    return out;
}

/* Adds a cell, and returns whether its row goes on. */
static bool take_cell(scanner *s)
{
    char *const first = s->at = skip_padding(s->at, s->delimiter);
    char *end = *s->at == '"' ? take_quoted(s, first) : first;
    const size_t length = strcspn(s->at, (const char[]){'\n', s->delimiter, 0});
    if (end != s->at)
        memmove(end, s->at, length);
    end += length;
    s->at += length;
    const char stop = *s->at;
    s->at += stop != 0;
    s->line += stop == '\n';
    ARRAY_PUSH(s->node, &s->cells, trim(first, end));
    return stop == s->delimiter;
}

/* Adds a row's cells, and returns how many there are up to the last that is not empty. */
static int64_t take_row(scanner *s)
{
    const int64_t first = s->cells.count;
    while (take_cell(s))
        continue;
    int64_t end = s->cells.count;
    while (end > first && !*s->cells.items[end - 1])
        end--;
    return end - first;
}

static void skip_line(scanner *s)
{
    s->at += strcspn(s->at, "\n");
    s->at += *s->at != 0;
    s->line++;
}

/* Whether a heading is one of `names`, in any case and perhaps with one of `units`, in brackets or
 * after an underscore. */
static bool is_named_in(const char *heading, const char *const *names, const char *const *units)
{
    for (; *names; names++) {
        const size_t length = strlen(*names);
        if (strncasecmp(heading, *names, length) != 0)
            continue;
        const char *rest = heading + length + strspn(heading + length, " ");
        if (!*rest)
            return true;
        const char *closing = *rest == '(' ? ")" : *rest == '[' ? "]" : "";
        for (const char *const *unit = units; *unit && strchr("([_", *rest); unit++)
            if (strncasecmp(rest + 1, *unit, strlen(*unit)) == 0 &&
                strcmp(rest + 1 + strlen(*unit), closing) == 0)
                return true;
    }
    return false;
}

#define METERS WORDS("m", "meters", "metres")
#define FEET WORDS("ft", "feet")

/* "x" or "y" if the heading is one of these axes, and otherwise NULL. */
static const char *axis_named(const char *heading, axes sort)
{
    const char *const *units = sort == DEGREES ? WORDS("deg", "degrees", "dd", "\xC2\xB0") : METERS;
    const char *const *x = sort == DEGREES     ? WORDS("longitude", "lon", "long", "lng")
                           : sort == MAP_UNITS ? WORDS("easting", "eastings", "east")
                                               : WORDS("x");
    const char *const *y = sort == DEGREES     ? WORDS("latitude", "lat")
                           : sort == MAP_UNITS ? WORDS("northing", "northings", "north")
                                               : WORDS("y");
    return is_named_in(heading, x, units) ? "x" : is_named_in(heading, y, units) ? "y" : NULL;
}

/* "z", "width" or "size" if the heading is such a length, bare or in one of `units`; or NULL. */
static const char *length_named(const char *heading, axes sort, const char *const *units)
{
    if (is_named_in(heading, WORDS("z", "elevation"), units) ||
        (sort != WORLD_METERS &&
         is_named_in(heading, WORDS("ele", "elev", "alt", "altitude"), units)))
        return "z";
    return is_named_in(heading, WORDS("size"), units)    ? "size"
           : is_named_in(heading, WORDS("width"), units) ? "width"
                                                         : NULL;
}

/* Another word for a column, such as "elevation", stays as it is if that column is there too. */
static void name_column(const scanner *s, table *t, int32_t c)
{
    const char *heading = s->cells.items[c], *name = axis_named(heading, t->axes);
    const char *in_meters = length_named(heading, t->axes, METERS);
    const char *in_feet = length_named(heading, t->axes, FEET);
    name = name ? name : in_meters ? in_meters : in_feet;
    for (int32_t other = 0; name && other < t->columns; other++)
        if (other != c && strcasecmp(s->cells.items[other], name) == 0)
            name = NULL;
    t->units[c] = !name || !in_meters == !in_feet ? 0 : in_feet ? FOOT : 1;
    t->names[c] = field_name(
        s->node, name ? name : heading + (*heading == '\'' && looks_like_formula(heading)));
}

static bool names_both(char *const *headings, int64_t count, axes sort)
{
    bool has_x = false, has_y = false;
    for (int64_t i = 0; i < count; i++) {
        const char *axis = axis_named(headings[i], sort);
        has_x |= axis && *axis == 'x';
        has_y |= axis && *axis == 'y';
    }
    return has_x && has_y;
}

/* Tries a copy of the next line as the header. */
static axes axes_in_header(const scanner *s, char delimiter)
{
    const uint64_t mark = oro_scratch_mark(s->node);
    const size_t length = strcspn(s->at, "\n");
    scanner trial = {.node = s->node,
                     .at = oro_scratch(s->node, (int64_t)length + 1, 1),
                     .delimiter = delimiter};
    memcpy(trial.at, s->at, length);
    trial.at[length] = 0;
    const int64_t count = take_row(&trial);
    axes found = NO_AXES;
    for (axes sort = WORLD_METERS; sort <= MAP_UNITS && !found; sort++)
        found = names_both(trial.cells.items, count, sort) ? sort : NO_AXES;
    oro_release(s->node, trial.cells.items);
    oro_scratch_rewind(s->node, mark);
    return found;
}

/* Spaces part cells, and a comment is the header, only where a line of numbers follows. */
static bool precedes_numbers(const scanner *s)
{
    const char *next = s->at + strcspn(s->at, "\n");
    next += strspn(next, "\n ");
    return strchr("+-.0123456789", *next);
}

static axes find_header(scanner *s)
{
    for (; *s->at && s->line <= MOST_TITLE_LINES; skip_line(s)) {
        const bool is_comment = *s->at == '#';
        s->at += is_comment ? strspn(s->at, "# ") : 0;
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            const axes found = (!is_comment && *delimiter != ' ') || precedes_numbers(s)
                                   ? axes_in_header(s, *delimiter)
                                   : NO_AXES;
            if (found) {
                s->delimiter = *delimiter;
                return found;
            }
        }
    }
    oro_fail(s->node,
             "%s has no header that names the columns x and y, longitude and latitude, or easting "
             "and northing; start it with a row such as x,y,z",
             s->path);
}

static void take_header(scanner *s, table *t)
{
    const int64_t line = s->line, count = take_row(s);
    if (count > MOST_COLUMNS)
        oro_fail(s->node, "%s:%" PRId64 ": %" PRId64 " columns are over the limit of %d", s->path,
                 line, count, MOST_COLUMNS);
    t->columns = (int32_t)count;
    t->names = oro_alloc(s->node, count, sizeof *t->names);
    t->units = oro_alloc(s->node, count, sizeof *t->units);
    for (int32_t c = 0; c < t->columns; c++) {
        name_column(s, t, c);
        if (!is_printable(t->names[c]))
            oro_fail(s->node,
                     "%s:%" PRId64 ": the name of column %" PRId32
                     " holds a control character; remove it",
                     s->path, line, c + 1);
        for (int32_t other = 0; other < c; other++)
            if (*t->names[c] && strcmp(t->names[c], t->names[other]) == 0)
                oro_fail(s->node, "%s:%" PRId64 ": two columns stand for \"%s\"; rename one",
                         s->path, line, t->names[c]);
    }
    s->cells.count = 0;
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const table *t, char *const *cells)
{
    for (int32_t c = 0; c < t->columns; c++)
        if (strcmp(t->names[c], "x") == 0)
            return axis_named(cells[c], t->axes);
    return false;
}

static bool is_comment(const scanner *s, const table *t)
{
    const char *line = s->at;
    int32_t cells = 1;
    if (*line != '#')
        return false;
    for (; *line && *line != '\n'; line++)
        cells += *line == s->delimiter;
    return cells < t->columns || s->at[1] == ' ';
}

table split_table(oro_node *node, const char *path, char *text)
{
    scanner s = {.node = node, .path = path, .at = text, .line = 1};
    table t = {.path = path};
    t.axes = find_header(&s);
    take_header(&s, &t);

    ARRAY(int64_t) lines = {0};
    while (*s.at) {
        if (is_comment(&s, &t)) {
            skip_line(&s);
            continue;
        }
        const int64_t line = s.line, first = s.cells.count, filled = take_row(&s);
        if (s.has_open_quote)
            oro_fail(node, "%s:%" PRId64 ": a quote is never closed; is the file cut short?", path,
                     line);
        if (filled > t.columns || (filled > 0 && s.cells.count - first < t.columns))
            oro_fail(node,
                     "%s:%" PRId64 ": expected %" PRId32 " cells, as in the header, but found "
                     "%" PRId64 "; %s",
                     path, line, t.columns, filled > t.columns ? filled : s.cells.count - first,
                     filled > t.columns ? "put quotes around a cell that holds the delimiter"
                                        : "complete the row, or start it with # to skip it");
        if (filled > 0 && !repeats_header(&t, s.cells.items + first))
            ARRAY_PUSH(node, &lines, line);
        s.cells.count = lines.count * t.columns;
    }
    t.rows = lines.count;
    t.lines = lines.items;
    t.cells = s.cells.items;
    return t;
}

/* Splits delimited text into cells. It finds the header below any title, and the delimiter too. */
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
    while (*s->at && *s->at != '\n' && *s->at != s->delimiter)
        *end++ = *s->at++;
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

/* Whether a heading is `name`, in any case and perhaps with "(m)" or "[m]" after it. */
static bool is_named(const char *heading, const char *name)
{
    const size_t length = strlen(name);
    if (strncasecmp(heading, name, length) != 0)
        return false;
    const char *unit = heading + length + strspn(heading + length, " ");
    return !*unit || strcasecmp(unit, "(m)") == 0 || strcasecmp(unit, "[m]") == 0;
}

static char *column_name(oro_node *node, const char *heading)
{
    static const char *const known[][2] = {{"x", "x"},       {"y", "y"},
                                           {"z", "z"},       {"elevation", "z"},
                                           {"size", "size"}, {"width", "width"}};
    for (size_t i = 0; i < ORO_COUNT(known); i++)
        if (is_named(heading, known[i][0]))
            return field_name(node, known[i][1]);
    return field_name(node, heading + (*heading == '\'' && looks_like_formula(heading)));
}

/* Tries a copy of the next line as the header. */
static bool is_header(const scanner *s, char delimiter)
{
    const uint64_t mark = oro_scratch_mark(s->node);
    const size_t length = strcspn(s->at, "\n");
    scanner trial = {.node = s->node,
                     .at = oro_scratch(s->node, (int64_t)length + 1, 1),
                     .delimiter = delimiter};
    memcpy(trial.at, s->at, length);
    trial.at[length] = 0;
    bool has_x = false, has_y = false;
    for (int64_t i = 0, count = take_row(&trial); i < count; i++) {
        has_x |= is_named(trial.cells.items[i], "x");
        has_y |= is_named(trial.cells.items[i], "y");
    }
    oro_release(s->node, trial.cells.items);
    oro_scratch_rewind(s->node, mark);
    return has_x && has_y;
}

/* Spaces part cells only in a line of numbers' names that a line of numbers follows. */
static bool precedes_numbers(const scanner *s)
{
    const char *next = s->at + strcspn(s->at, "\n");
    next += strspn(next, "\n ");
    return *s->at != '#' && strchr("+-.0123456789", *next);
}

static void find_header(scanner *s)
{
    for (; *s->at && s->line <= MOST_TITLE_LINES; skip_line(s)) {
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            if (*s->at != '#' && (*delimiter != ' ' || precedes_numbers(s)) &&
                is_header(s, *delimiter)) {
                s->delimiter = *delimiter;
                return;
            }
        }
    }
    oro_fail(s->node,
             "%s has no header that names the columns x and y; start it with a row such as x,y,z",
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
    for (int32_t c = 0; c < t->columns; c++) {
        t->names[c] = column_name(s->node, s->cells.items[c]);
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
            return is_named(cells[c], "x");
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
    find_header(&s);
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

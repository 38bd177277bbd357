#include "gdal/xyz_rows.h"

#include <inttypes.h>
#include <math.h>
#include <orograph/kit/decimal.h>
#include <strings.h>

#include "common/commas.h"

enum { MOST_FIELDS = 16, MOST_SHOWN = 40, MOST_TITLE_LINES = 100, LINES_PER_POLL = 1 << 14 };
enum { EAST, NORTH, HEIGHT, AXES };

typedef struct {
    const char *text;
    size_t length;
} field;

typedef struct {
    field fields[MOST_FIELDS];
    int32_t count;
} row;

typedef struct {
    oro_node *node;
    const char *path;
    const char *separators; /* besides spaces; NULL until the first row of numbers */
    int32_t columns[AXES], field_count;
    bool holds_depths;
    int64_t line;
    comma_evidence commas;
} table;

/* Spaces separate too, unless the table has cells. A comma before a space always does. */
static row split(const char *line, const char *separators)
{
    const char *ends = !*separators         ? " \t\n"
                       : *separators == ',' ? ",\n"
                       : *separators == ';' ? ";\n"
                                            : "\t\n";
    const char *blanks = *separators == '\t' ? " " : " \t";
    row r = {.count = 0};
    for (const char *at = line + strspn(line, blanks); r.count < MOST_FIELDS;
         at += strspn(at, blanks)) {
        const bool is_quoted = *at == '"';
        field f = {at + is_quoted, strcspn(at + is_quoted, is_quoted ? "\"\n" : ends)};
        at = f.text + f.length;
        at += is_quoted ? strcspn(at, ends) : 0;
        while (f.length > 0 && strchr(" \t,", f.text[f.length - 1]))
            f.length--;
        r.fields[r.count++] = f;
        if (!*at || *at == '\n')
            break;
        at++;
    }
    return r;
}

static bool starts_with(field f, const char *word)
{
    return f.length >= strlen(word) && strncasecmp(f.text, word, strlen(word)) == 0;
}

static bool is_number(field f)
{
    double value;
    return decimal_parse(f.text, f.length, &value);
}

static bool is_void(field f)
{
    return f.length == 0 ||
           (f.length <= strlen("-nan") && (starts_with(f, "nan") || starts_with(f, "-nan")));
}

static bool is_blank(const char *line)
{
    line += strspn(line, " \t,;\"");
    return !*line || *line == '\n' || *line == '#';
}

/* Settles the separator and the columns, if the line is a row of numbers. */
static bool starts_rows(table *t, const char *line)
{
    static const char *const ways[] = {";", "\t", "", ","};
    for (size_t i = 0; i < ORO_COUNT(ways); i++) {
        const row r = split(line, ways[i]);
        int32_t found = 0;
        for (int32_t k = 0; k < r.count && found < AXES; k++)
            if (is_number(r.fields[k]))
                t->columns[found++] = k;
        const int32_t next = t->columns[NORTH] + 1;
        if (found == HEIGHT && next < r.count && is_void(r.fields[next]))
            t->columns[found++] = next;
        if (found == AXES) {
            t->separators = ways[i];
            t->field_count = r.count;
            return true;
        }
    }
    return false;
}

/* A first row with a faulty number must not pass for a title. */
static bool is_like_row(const table *t, const char *line)
{
    const row r = split(line, t->separators);
    int32_t numbers = 0;
    for (int32_t k = 0; k < r.count; k++)
        numbers += is_number(r.fields[k]);
    return r.count == t->field_count && numbers >= AXES - 1;
}

/* Or AXES. */
static int32_t axis_named(field f)
{
    static const char *const names[AXES][5] = {{"x", "lon", "east", "lng"},
                                               {"y", "lat", "north"},
                                               {"z", "alt", "height", "elev", "depth"}};
    for (int32_t axis = 0; axis < AXES; axis++)
        for (size_t i = 0; i < ORO_COUNT(*names) && names[axis][i]; i++)
            if (starts_with(f, names[axis][i]) &&
                (names[axis][i][1] || f.length == 1 || strchr(" _([", f.text[1])))
                return axis;
    return AXES;
}

/* Headings that name x and y choose the columns, and the height is the next if none names it. */
static void read_headings(table *t, const char *line)
{
    const row r = split(line + strspn(line, "#/ "), t->separators);
    int32_t found[AXES + 1] = {-1, -1, -1, -1};
    for (int32_t k = r.count - 1; k >= 0; k--)
        found[axis_named(r.fields[k])] = k;
    if (found[EAST] < 0 || found[NORTH] < 0 || r.count != t->field_count)
        return;
    if (found[HEIGHT] < 0)
        found[HEIGHT] = 1 + (found[EAST] > found[NORTH] ? found[EAST] : found[NORTH]);
    memcpy(t->columns, found, sizeof t->columns);
    t->holds_depths = found[HEIGHT] < r.count && starts_with(r.fields[found[HEIGHT]], "depth");
}

static oro_point read_row(table *t, const char *line)
{
    const row r = split(line, t->separators);
    double values[AXES] = {0, 0, NAN};
    for (int32_t axis = 0; axis < AXES; axis++) {
        const bool is_there = t->columns[axis] < r.count;
        const field f = is_there ? r.fields[t->columns[axis]] : (field){"", 0};
        const bool is_too_long =
            *t->separators == ',' && r.count > t->field_count && r.fields[t->field_count].length;
        if (is_too_long || !(decimal_parse(f.text, f.length, &values[axis]) ||
                             (axis == HEIGHT && is_there && is_void(f)))) {
            const size_t length = strcspn(line, "\n");
            oro_fail(t->node,
                     "\"%s\", line %" PRId64
                     ": expected x, y and z, and found \"%.*s\"; write thousands "
                     "with no mark, and a void as NaN or not at all",
                     t->path, t->line, length < MOST_SHOWN ? (int)length : MOST_SHOWN, line);
        }
        note_comma(t->node, &t->commas, f.text, f.length, t->line);
    }
    return (oro_point){values[EAST], values[NORTH], values[HEIGHT]};
}

/* Under the heading "depth", some files have heights all the same. */
static void point_depths_down(oro_point *points, int64_t count)
{
    int64_t balance = 0;
    for (int64_t i = 0; i < count; i++)
        balance += (points[i].z > 0) - (points[i].z < 0);
    for (int64_t i = 0; balance > 0 && i < count; i++)
        points[i].z = 0 - points[i].z;
}

oro_point *parse_rows(oro_node *node, const char *path, const char *text, int64_t *count)
{
    table t = {.node = node, .path = path};
    int64_t lines = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        lines++;
    oro_point *points = oro_alloc(node, lines, sizeof *points);
    const char *headings = "";
    *count = 0;
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (++t.line % LINES_PER_POLL == 0)
            oro_progress(node, 0);
        if (!t.separators && (is_blank(line) || !starts_rows(&t, line))) {
            headings = *line != '#' && is_blank(line) ? headings : line;
            if (t.line == MOST_TITLE_LINES)
                break;
            continue;
        }
        if (*count == 0 && *headings != '#' && is_like_row(&t, headings)) {
            t.line--;
            read_row(&t, headings);
        }
        if (*count == 0)
            read_headings(&t, headings);
        if (!is_blank(line))
            points[(*count)++] = read_row(&t, line);
    }
    if (*count == 0)
        oro_fail(node,
                 "\"%s\" is no ESRI ASCII grid, and starts with no rows of x, y and z; "
                 "write thousands with no mark",
                 path);
    check_commas(node, path, &t.commas);
    if (t.holds_depths)
        point_depths_down(points, *count);
    return points;
}

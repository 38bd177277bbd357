/* Makes points or paths of a table. */
#include "vector/csv/csv.h"
#include <orograph/kit/paths.h>

#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum { NO_COLUMN = -1 };

typedef struct {
    oro_node *node;
    const oro_source *source;
    table sheet;
    number_style style;
    bool *is_taken; /* by column: has a meaning of its own, and so is no field */
} reader;

static const char *cell_at(const reader *r, int64_t row, int32_t column)
{
    return column == NO_COLUMN ? "" : r->sheet.cells[row * r->sheet.columns + column];
}

ORO_NORETURN static void reject_cell(const reader *r, int64_t row, int32_t column, const char *why)
{
    const char *cell = cell_at(r, row, column);
    oro_fail(r->node, "%s:%" PRId64 ": \"%.60s\" in column \"%s\" %s", r->sheet.path,
             r->sheet.lines[row], is_printable(cell) ? cell : "...", r->sheet.names[column], why);
}

static int32_t find_column(const reader *r, const char *name)
{
    for (int32_t c = 0; c < r->sheet.columns; c++)
        if (strcmp(r->sheet.names[c], name) == 0)
            return c;
    return NO_COLUMN;
}

static int32_t take_column(reader *r, const char *name)
{
    const int32_t column = find_column(r, name);
    if (column != NO_COLUMN)
        r->is_taken[column] = true;
    return column;
}

static double number_at(const reader *r, int64_t row, int32_t column)
{
    double value = 0;
    const number_verdict verdict = parse_number(&r->style, cell_at(r, row, column), &value);
    if (verdict == AMBIGUOUS)
        reject_cell(r, row, column,
                    "is ambiguous, since its comma or point may mark decimals or thousands; write "
                    "all numbers like 1234.5");
    if (verdict == NOT_A_NUMBER)
        reject_cell(r, row, column, "is not a number; write a bare one, such as 1234.5");
    return value;
}

static double number_or(const reader *r, int64_t row, int32_t column, double absent)
{
    return *cell_at(r, row, column) ? number_at(r, row, column) : absent;
}

/* 0 or 1, or NaN for an empty cell. */
static double flag_at(const reader *r, int64_t row, int32_t column)
{
    const char *cell = cell_at(r, row, column);
    return is_one_of(cell, WORDS("true", "yes"))   ? 1
           : is_one_of(cell, WORDS("false", "no")) ? 0
                                                   : number_or(r, row, column, NAN);
}

static double unit_of(const reader *r, int32_t column, double otherwise)
{
    return column != NO_COLUMN && r->sheet.units[column] != 0 ? r->sheet.units[column] : otherwise;
}

static double width_at(const reader *r, int64_t row, int32_t column)
{
    double value;
    const char *cell = cell_at(r, row, column);
    if (parse_number(&r->style, cell, &value) == NOT_A_NUMBER && oro_given(meters_in_text(cell)))
        return meters_in_text(cell);
    return number_or(r, row, column, NAN) * unit_of(r, column, 1);
}

static oro_point *read_places(reader *r)
{
    const int32_t x = take_column(r, "x"), y = take_column(r, "y"), z = take_column(r, "z");
    if (x == NO_COLUMN || y == NO_COLUMN)
        oro_fail(r->node, "%s: its header lacks x or y", r->sheet.path);
    oro_point *places = oro_alloc(r->node, r->sheet.rows, sizeof *places);
    for (int64_t row = 0; row < r->sheet.rows; row++) {
        places[row].x = number_at(r, row, x);
        places[row].y = number_at(r, row, y);
        places[row].z = number_or(r, row, z, NAN);
    }
    const oro_georef system = {.in_degrees = r->sheet.axes == DEGREES};
    const bool is_placed = r->sheet.axes != WORLD_METERS || r->source->epsg > 0;
    scale_heights(r->node, r->source, &system, unit_of(r, z, is_placed ? 0 : 1), places,
                  r->sheet.rows);
    if (is_placed)
        place_points(r->node, r->source, &system, places, r->sheet.rows);
    return places;
}

/* Digits that are text all the same: a code such as 007, or 2,5 in a file with decimal points. */
static bool is_code(const reader *r, const char *cell)
{
    number_style own = {0};
    if (!r->style.decimal_comma && strchr(cell, ','))
        learn_style(&own, cell);
    return own.decimal_comma || (cell[0] == '0' && cell[1] >= '0' && cell[1] <= '9');
}

static bool holds_numbers(const reader *r, int32_t column)
{
    double value;
    bool has_one = false;
    for (int64_t row = 0; row < r->sheet.rows; row++) {
        const char *cell = cell_at(r, row, column);
        if (is_code(r, cell) || (*cell && parse_number(&r->style, cell, &value) == NOT_A_NUMBER))
            return false;
        has_one |= *cell != 0;
    }
    return has_one;
}

static oro_field read_field(const reader *r, int32_t column)
{
    const char *name = r->sheet.names[column];
    const bool is_size = strcmp(name, "size") == 0;
    if (is_size || holds_numbers(r, column)) {
        double *numbers = oro_alloc(r->node, r->sheet.rows, sizeof *numbers);
        for (int64_t row = 0; row < r->sheet.rows; row++)
            numbers[row] = number_or(r, row, column, is_size ? 1 : 0) * unit_of(r, column, 1);
        return (oro_field){name, ORO_FIELD_DOUBLE, 1, numbers};
    }
    const char **texts = oro_alloc(r->node, r->sheet.rows, sizeof *texts);
    for (int64_t row = 0; row < r->sheet.rows; row++) {
        const char *cell = cell_at(r, row, column);
        texts[row] = cell + (*cell == '\'' && looks_like_formula(cell));
    }
    return (oro_field){name, ORO_FIELD_TEXT, 1, texts};
}

static const oro_field *read_fields(const reader *r, int32_t *count)
{
    oro_field *fields = oro_alloc(r->node, r->sheet.columns, sizeof *fields);
    for (int32_t c = 0; c < r->sheet.columns; c++)
        if (!r->is_taken[c] && *r->sheet.names[c])
            fields[(*count)++] = read_field(r, c);
    return fields;
}

static const oro_points *read_points(reader *r)
{
    oro_points *points = oro_alloc(r->node, 1, sizeof *points);
    *points =
        (oro_points){.size = sizeof *points, .count = r->sheet.rows, .points = read_places(r)};
    points->fields = read_fields(r, &points->field_count);
    return points;
}

/* A path goes on while its name stays the same or is left out, as in merged cells. */
static int64_t end_of_path(const reader *r, int64_t first, int32_t column)
{
    int64_t end = first + 1;
    while (end < r->sheet.rows && (!*cell_at(r, end, column) ||
                                   strcmp(cell_at(r, end, column), cell_at(r, first, column)) == 0))
        end++;
    if (end - first < 2)
        oro_fail(r->node,
                 "%s:%" PRId64 ": this path has one point; give each two or more, on rows that "
                 "follow one another",
                 r->sheet.path, r->sheet.lines[first]);
    return end;
}

static const oro_paths *read_paths(reader *r)
{
    const int32_t name = take_column(r, "path"), width = take_column(r, "width");
    const int32_t downhill = take_column(r, "downhill"), outline = take_column(r, "outline");
    const int32_t graded = take_column(r, "graded");
    const bool numbers_bridges = holds_numbers(r, find_column(r, "bridge"));
    const oro_point *places = read_places(r);
    paths_builder lines = {.node = r->node};
    for (int64_t row = 0; row < r->sheet.rows;) {
        const uint32_t flags =
            flags_of_kind((line_kind){flag_at(r, row, downhill), flag_at(r, row, outline),
                                      flag_at(r, row, graded), numbers_bridges});
        for (const int64_t end = end_of_path(r, row, name); row < end; row++)
            paths_add(&lines, places[row], width_at(r, row, width));
        paths_end(&lines, flags);
    }
    oro_release(r->node, places);
    oro_paths *paths = paths_finish(&lines);
    paths->fields = read_fields(r, &paths->field_count);
    return paths;
}

/* The coordinates speak first, since other columns may hold what anybody typed. */
static void learn_marks(reader *r)
{
    for (const char *const *axis = WORDS("x", "y", "z"); *axis; axis++)
        for (int64_t row = 0, column = find_column(r, *axis); row < r->sheet.rows; row++)
            learn_style(&r->style, cell_at(r, row, (int32_t)column));
    if (r->style.decimal_point == r->style.decimal_comma)
        for (int64_t i = 0; i < r->sheet.rows * r->sheet.columns; i++)
            learn_style(&r->style, r->sheet.cells[i]);
}

void load_csv(oro_node *node, oro_source *source)
{
    reader r = {.node = node,
                .source = source,
                .sheet = split_table(node, source->path, load_text(node, source))};
    r.is_taken = oro_alloc(node, r.sheet.columns, sizeof *r.is_taken);
    learn_marks(&r);
    if (source->type == ORO_PATHS)
        source->geometry = read_paths(&r);
    else
        source->geometry = read_points(&r);
    oro_release(node, r.sheet.cells);
    oro_release(node, r.sheet.lines);
}
